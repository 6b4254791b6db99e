#include "record/life.h"

#include "base/system.h"
#include "record/calibration.h"
#include "record/checkpoint.h"
#include "record/nesting.h"
#include "record/slow.h"
#include "record/threads.h"
#include "record/usage.h"
#include "store/rate.h"

void life_start(void)
{
    clock_measure_rate();
    tick_start();
    /* Ticks wrap around, so 0 may lie in the future. */
    calibration_due_ticks = store_header->start_ticks;
    store_header->start_cpu_ns = usage_process_cpu_ns();
    slow_resume(store_header->start_ticks);
}

/* The first thread's time starts here, whenever it makes its first call. */
void life_mark_loaded(void)
{
    store_header->loaded_cpu_ns = usage_process_cpu_ns();
    /* Setting up was timed by the wall. On a busy machine, only a like part of it was work. */
    uint64_t wall_us = (clock_after() - store_header->start_ticks) / clock_ticks_per_us;
    uint64_t cpu_us = (store_header->loaded_cpu_ns - store_header->start_cpu_ns) / 1000;
    if (store_header->loaded_cpu_ns && cpu_us < wall_us / 2)
        store_header->setup_ticks = store_header->setup_ticks / wall_us * cpu_us;
    process_is_loaded = true;
    slow_resume(slow_pause());
}

static void end_own_thread(void)
{
    uintptr_t sp = (uintptr_t)__builtin_frame_address(0);

    slow_resume(slow_pause());
    struct thread *thread = threads_acquire(sp);
    if (!thread)
        return;
    checkpoint_take(thread, thread_current(thread), thread->record->last_ticks, true);
    checkpoint_book_gap(thread, thread->frames->edge);
    threads_release(thread);
}

void life_mark_end(bool is_exit)
{
    if (!process_owns_recording())
        return;
    /* The loader and libc each tell of an exit, and the slow readings are worth taking once. */
    if (!(store_header->flags & REC_EXITED) && !system_is_sealed()) {
        end_own_thread();
        uint64_t paused_ticks = slow_pause();
        store_relaxed(&store_header->usage_ticks, paused_ticks);
        threads_mark_end();
        store_relaxed(&store_header->peak_bytes, usage_peak_bytes());
        slow_resume(paused_ticks);
    }
    if (!system_is_sealed())
        store_relaxed(&store_header->end_cpu_ns, usage_process_cpu_ns());
    rate_mark_end(is_exit);
}

void life_expect_clone(uintptr_t sp, bool may_fork_unnoticed, bool shares_thread_pointer)
{
    struct thread *thread = threads_acquire(sp);

    /* No return will be seen from here on. */
    if (thread && shares_thread_pointer) {
        nesting_leave_all(thread);
        thread_set_current(thread, thread->frames->edge);
    }
    /* In a signal handler that interrupted the slow path, the state is there but busy. */
    if (fast.thread) {
        fast.thread->fork_sp = may_fork_unnoticed ? sp : 0;
        fast.thread->is_shared |= shares_thread_pointer;
    }
    if (thread)
        threads_release(thread);
}
