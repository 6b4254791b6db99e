/* Finds a call's place in the tree, and leaves it in a slot for the fast path. Owner only. */
#ifndef AUDITPROF_RECORD_PLACING_H
#define AUDITPROF_RECORD_PLACING_H

#include "base/clock.h"
#include "record/thread.h"

/* For a call that has no slot, whose slot has no path, or that has earned a path of its own. Makes
   the slot if there is room, and leaves it unarmed. Returns NULL if there is none for a context. */
struct edge *placing_find(struct thread *thread, struct edge *caller, struct callee *callee,
                          uintptr_t return_address, struct fast_slot **slot);

/* Whether the call that has come to a folded edge gets a path of its own. The edge buys one with
   each share of the thread's time that its calls take, so paths go where the time does, and their
   number grows only with the logarithm of the run's length. */
ALWAYS_INLINE bool placing_has_earned_path(const struct thread *thread, const struct edge *folded)
{
    enum { SHARES = 1024, LEAST_SHARE_US = 50 };
    int64_t share_ticks = MAXIMUM(thread_age(thread) / SHARES, clock_us(LEAST_SHARE_US));

    return folded->context->total_ticks >= (folded->bought_paths + 1) * share_ticks;
}

/* Lets the fast path take the slot's calls. Returns false if it cannot. */
bool placing_arm(struct thread *thread, struct edge *caller, struct edge *edge,
                 uintptr_t return_address, struct fast_slot *slot);

ALWAYS_INLINE uintptr_t placing_key(const struct edge *caller, const struct callee *callee,
                                    uintptr_t return_address)
{
    return return_address * (uintptr_t)FAST_SPREAD + callee->key + path_key(caller->path);
}

#endif
