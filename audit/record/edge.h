/* Gives paths their contexts, and contexts their tallies. Owner only. */
#ifndef AUDITPROF_RECORD_EDGE_H
#define AUDITPROF_RECORD_EDGE_H

#include "record/thread.h"

/* The path's edge, made if need be. NULL when there is no room. */
struct edge *edge_for(struct thread *thread, struct path *path);

/* The context's tally with this key, made if need be. Past a few dozen of a kind, those with no
   number and no link stand for the rest. NULL when there is no room. */
struct rec_tally *edge_tally(struct thread *thread, struct edge *edge, enum rec_tally_kind kind,
                             uint64_t number, rec_offset link);

static inline void edge_add(struct rec_tally *tally, int64_t calls, int64_t ticks)
{
    if (tally) {
        add_as_owner(&tally->calls, calls);
        add_as_owner(&tally->ticks, ticks);
    }
}

static inline uint64_t edge_calls(const struct edge *edge)
{
    return rec_context_calls(edge->context->count);
}

/* Counts `more` calls, and lets the fast path take the next `countdown`. */
static inline void edge_count(struct edge *edge, unsigned more, int16_t countdown)
{
    uint64_t calls = edge_calls(edge) + more;

    store_relaxed(&edge->context->count, (calls + countdown) << 16 | (uint16_t)countdown);
}

#endif
