/* The named groups of functions that filters accept. */
#ifndef AUDITPROF_COMMON_FILTER_GROUPS_H
#define AUDITPROF_COMMON_FILTER_GROUPS_H

#include <stdbool.h>

struct filter_group {
    const char *name;
    const char *members;  /* globs, each followed by a space */
    const char *suffixes; /* that the group's variants add, each followed by a space */
};

/* Ends with a NULL name. */
extern const struct filter_group filter_groups[];

bool filter_group_has(const struct filter_group *group, const char *symbol);

#endif
