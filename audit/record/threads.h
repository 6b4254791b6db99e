/* Hands each thread its state, and takes it back from threads that have ended. Signal-safe. */
#ifndef AUDITPROF_RECORD_THREADS_H
#define AUDITPROF_RECORD_THREADS_H

#include "record/process.h"
#include "record/thread.h"

struct thread *threads_acquire_slowly(uintptr_t sp);

/* Makes every thread forget the addresses that it has cached. */
void threads_forget_addresses(void);

/* Takes the last readings of the threads that are still alive. */
void threads_mark_end(void);

ALWAYS_INLINE void threads_hold(struct thread *thread, uintptr_t sp)
{
    thread->holder = sp & ~(uintptr_t)UINT8_MAX;
    fast.tick = FAST_CLOSED;
    signal_fence();
}

/* Returns the state to record an event in, and closes the fast path until it is released. NULL if
   there is none, as in a signal handler that interrupted the slow path. */
ALWAYS_INLINE struct thread *threads_acquire(uintptr_t sp)
{
    struct thread *thread = fast.thread;

    /* The claim comes first, so that a handler that forks can tell that the recording is in use. */
    if (likely(fast.tick > 0) && likely(arch_claim(&thread->holder))) {
        threads_hold(thread, sp);
        if (likely(thread->epoch == load_relaxed(&process_page.epoch)))
            return thread;
        thread->holder = THREAD_FREE;
    }
    return threads_acquire_slowly(sp);
}

ALWAYS_INLINE void threads_release(struct thread *thread)
{
    fast.slots = thread->slots.items;
    signal_fence();
    fast.mask = thread->slots.mask;
    signal_fence();
    if (likely(!thread->fork_sp && !thread->is_shared))
        fast.tick = thread->tick;
    signal_fence();
    thread->holder = THREAD_FREE;
}

#endif
