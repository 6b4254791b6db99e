/* Single calls as a table, for --slowest and --now. */
#ifndef AUDITPROF_VIEWS_SLOW_TABLE_H
#define AUDITPROF_VIEWS_SLOW_TABLE_H

#include "formats/table.h"
#include "profile/slow_calls.h"

/* A copy of a slow call, with what decides its place. */
struct listed_call {
    struct slow_call call; /* first, for slow_call_compare */
    struct index_key thread;
    bool is_idle;
    uint32_t depth; /* of a call in progress: how many others on its thread are inside it */
};

struct listed_calls {
    struct listed_call *items;
    size_t count, capacity;
};

/* Those that pass, the longest first. `selected` has a flag for each site. Use ARRAY_FREE. */
struct listed_calls slow_table_list(const struct profile *profile, const bool *selected);

/* The fixed columns for programs differ in one: `with_start` puts start_ns among them. */
void slow_table_fill(struct table *table, const struct profile *profile,
                     const struct listed_calls *calls, bool with_start);

#endif
