/* Chooses the calls that are timed. Owner only. */
#ifndef AUDITPROF_RECORD_SCHEDULE_H
#define AUDITPROF_RECORD_SCHEDULE_H

#include "record/thread.h"

/* Counts a call in the slow path. Returns how many calls it stands for, itself included, or
   0 if it need not be timed and `may_skip`.
   `idle_ticks` have passed since the thread's previous event. */
uint32_t schedule_count(struct thread *thread, struct edge *edge, bool may_skip,
                        int64_t idle_ticks);

/* The same for a call that is timed for a reason of its own, and so is no fair sample of the rest.
 */
uint32_t schedule_count_apart(struct edge *edge);

/* Takes in a timed call's own time. Returns how many calls it may stand for. */
uint32_t schedule_observe(struct thread *thread, struct edge *edge, int64_t own_ticks,
                          uint32_t weight);

/* An untimed call may have been slow: times the next few thousand, to see whether that recurs. */
void schedule_burst(struct thread *thread, struct edge *edge);

/* Below `bound`. */
uint32_t schedule_random(struct thread *thread, uint32_t bound);

#endif
