#include "record/process.h"

#include "base/system.h"
#include "record/thread.h"

enum { FORKED, MOVING, FIRST_EPOCH };

struct process_page process_page;
uint32_t process_generation;
uint32_t process_id;
bool process_is_loaded;

static uintptr_t last_epoch = FIRST_EPOCH;
static bool is_blind;
static bool has_borrowers;

static void read_process_id(void)
{
    long id = SYSTEM_CALL(SYS_getpid);
    process_id = MAXIMUM(id, 0);
}

void process_start(void)
{
    is_blind = system_ignores_advice() ||
               SYSTEM_CALL(SYS_madvise, &process_page, sizeof process_page, MADV_WIPEONFORK);
    read_process_id();
    process_page.epoch = last_epoch;
}

static void move_child(void)
{
    uint64_t signal_mask = system_block_signals();
    uintptr_t expected = FORKED;

    if (compare_and_swap(&process_page.epoch, &expected, MOVING)) {
        read_process_id();
        process_generation++;
        store_fork(fast.thread && fast.thread->holder != THREAD_FREE);
        store_release(&process_page.epoch, add_atomically(&last_epoch, 1));
    }
    system_restore_signals(signal_mask);
}

uintptr_t process_epoch(void)
{
    for (;;) {
        uintptr_t epoch = load_acquire(&process_page.epoch);
        if (likely(epoch >= FIRST_EPOCH))
            return epoch;
        if (epoch == FORKED)
            move_child();
        else if (SYSTEM_CALL(SYS_sched_yield))
            return 0; /* with signals open, the mover may be this very thread */
    }
}

void process_new_epoch(void)
{
    /* A forked child gets a new one anyway. */
    if (load_acquire(&process_page.epoch) >= FIRST_EPOCH)
        store_release(&process_page.epoch, add_atomically(&last_epoch, 1));
}

void process_expect_borrowers(void)
{
    store_relaxed(&has_borrowers, true);
}

bool process_owns_recording(void)
{
    return process_epoch() && !store_is_borrowed &&
           (!load_relaxed(&has_borrowers) || SYSTEM_CALL(SYS_getpid) == (long)process_id);
}

bool process_is_blind_to_forks(void)
{
    return is_blind;
}

void process_look_for_fork(void)
{
    long id = SYSTEM_CALL(SYS_getpid);

    if (id > 0 && (uint32_t)id != process_id)
        store_release(&process_page.epoch, FORKED);
}
