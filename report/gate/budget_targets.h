/* What a recording must count for a budget to hold: the functions that its rows pick. */
#ifndef AUDITPROF_GATE_BUDGET_TARGETS_H
#define AUDITPROF_GATE_BUDGET_TARGETS_H

#include "gate/budget.h"

/* Lists of mangled names, with commas between. Each is text to free, or NULL if it is empty. */
struct budget_targets {
    char *exported; /* which the module can count on every route by itself */
    char *internal; /* which need a plan */
};

/* Looks in `programs`, which ends with NULL, and in their libraries. */
struct budget_targets budget_targets_of(const struct budget *budget,
                                        const struct search_paths *paths,
                                        const char *const *programs);

#endif
