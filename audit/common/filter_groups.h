/* The named groups of functions that filters accept. */
#ifndef AUDITPROF_COMMON_FILTER_GROUPS_H
#define AUDITPROF_COMMON_FILTER_GROUPS_H

struct filter_group {
    const char *name;
    const char *members;  /* globs, each followed by a space */
    const char *suffixes; /* that the group's variants add, each followed by a space */
};

/* Ends with a NULL name. */
extern const struct filter_group filter_groups[];

#endif
