/* Measures the recorder's own cost, by calling an empty function through it. Owner only. */
#ifndef AUDITPROF_RECORD_REHEARSAL_H
#define AUDITPROF_RECORD_REHEARSAL_H

#include "record/lane.h"

struct rehearsal {
    struct callee callees[UNTIMED_KINDS]; /* one function, by each way of sampling it */
    uintptr_t route;
    uintptr_t return_address;
};

/* The careful path knows a rehearsal's events by this, and gives them to timeline_rehearsed. */
INTERNAL struct rehearsal rehearsal;

static inline bool rehearsal_owns(const struct callee *callee)
{
    return (uintptr_t)callee - (uintptr_t)rehearsal.callees < sizeof rehearsal.callees;
}

/* The lane is the thread's own, held for an event at `sp`. It is free during the calls, as it is
   for real ones, so this returns what lane_acquire gives afterwards. */
struct lane *rehearsal_run(struct lane *lane, uintptr_t sp, unsigned calls);

/* Returns where to resume, or 0. */
uintptr_t rehearsal_enter(struct lane *lane, uint64_t ticks, uintptr_t return_address);

#endif
