/* Contexts, or breakdowns, summed into rows. */
#ifndef AUDITPROF_PROFILE_ROWS_H
#define AUDITPROF_PROFILE_ROWS_H

#include "profile/profile.h"

/* What tells rows apart; any may be combined. Callers and sites must have been resolved. */
enum row_key {
    BY_FUNCTION = 1 << 0,
    BY_LIBRARY = 1 << 1,
    BY_CALLER = 1 << 2, /* implies BY_FUNCTION */
    BY_SITE = 1 << 3,   /* implies BY_CALLER */
    BY_PROCESS = 1 << 4,
    BY_THREAD = 1 << 5, /* implies BY_PROCESS */
    BY_RUN = 1 << 6,
    BY_PATH = 1 << 7, /* only calls for a file, pipe or socket have rows */
    BY_LOCK = 1 << 8, /* only calls that waited for a lock have rows; implies BY_FUNCTION */
    BY_ANY_CALL = BY_PATH - 1, /* the keys that every call has */
};

/* The indexes are those of the row's first context, so only those that its keys fix mean much. */
struct row {
    uint32_t function, site, thread, process, run;
    uint32_t routes; /* bit 1 << route for the enum site_route of each resolved site */
    const struct breakdown *breakdown; /* the first, in a row of those; else NULL */
    uint64_t group;                    /* equal for rows that only their breakdowns tell apart */
    uint64_t idle_ns;                  /* the part of wait_ns that profile/idle.h finds idle */
    struct figures figures;
};

struct rows {
    struct row *items;
    size_t count, capacity;
};

/* Adds the keys that `keys` imply. */
unsigned rows_full_keys(unsigned keys);

/* `selected` has a flag for each site, or is NULL for all. Rows come by falling self time, then
   calls. A row that holds several functions counts their nested time and bytes once. */
struct rows rows_group(const struct profile *profile, unsigned keys, const bool *selected);

/* The same for one kind of breakdown: each size, error, path or lock has rows of its own. */
struct rows rows_of_breakdowns(const struct profile *profile, enum breakdown_kind kind,
                               unsigned keys, const bool *selected);

void rows_free(struct rows *rows);

#endif
