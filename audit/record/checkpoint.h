/* What the slow path does now and then: finds out whether the thread waited, and whether an untimed
   call has stalled. Owner only. */
#ifndef AUDITPROF_RECORD_CHECKPOINT_H
#define AUDITPROF_RECORD_CHECKPOINT_H

#include "base/clock.h"
#include "base/tick.h"
#include "record/thread.h"

/* Moves the thread's clock on to an event at `ticks`, before which `current` was in progress. */
void checkpoint_take(struct thread *thread, struct edge *current, uint64_t ticks, bool needs_usage);

/* The latest event has lasted until `ticks`. If the thread was off the processor in it, that is
   neither our cost nor a wait of the program's. */
void checkpoint_excuse_waits(struct thread *thread, uint64_t ticks);

/* Books the program's own code up to the latest event, before `next`, which may be the root. */
void checkpoint_book_gap(struct thread *thread, struct edge *next);

ALWAYS_INLINE void checkpoint_pass(struct thread *thread, struct edge *current, uint64_t ticks,
                                   bool needs_usage)
{
    if (unlikely(needs_usage || *tick_word != thread->tick ||
                 (int64_t)(ticks - thread->next_checkpoint_ticks) >= 0))
        checkpoint_take(thread, current, ticks, needs_usage);
    else
        store_as_owner(&thread->record->last_ticks, ticks);
}

#endif
