/* Records the callers of slow calls, and of a sample of allocations, as a tree of return addresses
   for each context. In the slow path, as the call returns. */
#ifndef AUDITPROF_RECORD_CALLERS_H
#define AUDITPROF_RECORD_CALLERS_H

#include "record/thread.h"

/* Each call is worth its bytes and a fixed amount more. Samples fall at random along the sum of
   those, so both frequent and large allocations are found. Returns false, and changes nothing, if
   the call needs callers_count. Needs no slow path. */
ALWAYS_INLINE bool callers_skip(struct edge *edge, uintptr_t bytes)
{
    uintptr_t worth = bytes + edge->callers.call_worth;

    if (unlikely(worth >= edge->callers.worth_left))
        return false;
    edge->callers.worth_left -= worth;
    return true;
}

/* For a call that succeeded, once its bytes are counted. */
void callers_count(struct thread *thread, struct edge *edge, uintptr_t bytes);

/* The outermost rec_caller of a call that took `ticks`. 0 if there is none, or if the call was too
   short to be worth a walk. */
rec_offset callers_of_slow_call(struct thread *thread, struct edge *edge, int64_t ticks);

#endif
