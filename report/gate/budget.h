/* Fixed limits on functions' figures. */
#ifndef AUDITPROF_GATE_BUDGET_H
#define AUDITPROF_GATE_BUDGET_H

#include "gate/tallies.h"
#include "query/names.h"

struct budget_row {
    size_t line;
    const char *symbol;           /* a name, a glob, or a list in the filters' language */
    const char *library;          /* a glob; "" for any */
    double limits[MEASURE_COUNT]; /* for each function that matches; NAN where there is none */
};

/* Empty when zeroed. */
struct budget {
    ARRAY(struct budget_row) rows;
    struct string_pool strings;
};

/* Adds a finding for each limit on each function, and the result of CHECK_BUDGET. Counts are those
   of the worst run, and times those of the median run. The verdict refers to the budget's texts. */
void budget_judge(struct verdict *verdict, const struct budget *budget,
                  const struct tallies *tallies, struct names *binaries);

void budget_free(struct budget *budget);

#endif
