#include "record/threads.h"

#include "base/clock.h"
#include "base/heap.h"
#include "base/system.h"
#include "record/edge.h"
#include "record/frames.h"
#include "record/nesting.h"
#include "record/stack.h"
#include "record/usage.h"

enum {
    /* Beyond this many, threads take over the states of ended ones. */
    UNSHARED_STATES = 64,
    STATES_PROBED = 8,
    /* Looking for a state takes system calls, so a thread that found none waits. */
    EVENTS_BETWEEN_SEARCHES = 1024,
    NS_PER_US = 1000,
};

/* No hook runs when a thread ends. But libc reuses stacks, and a thread whose thread-local data is
   where another's was knows that the other has ended. */
struct seat {
    struct trie_node node;
    struct thread *thread;
};

static __thread uint32_t events_until_search;

static struct thread *threads, *next_to_probe;
static uint32_t thread_count, counted_generation;
static struct trie_node *seats;

static uint32_t thread_id(void)
{
    long id = SYSTEM_CALL(SYS_gettid);
    return MAXIMUM(id, 0);
}

/* A thread's first event need not be its start. Loading accounts for the first thread's past. */
static void begin(struct thread *thread)
{
    struct rec_thread *record = thread->record;
    uint64_t now = clock_fenced(), earlier_ticks = record->last_ticks - record->first_ticks;

    store_relaxed(&record->tid, thread_id());
    add_as_owner(&record->thread_count, 1);
    thread->holder = THREAD_FREE;
    thread->fork_sp = 0;
    thread->latest_outer_call = NULL;
    store_relaxed(&thread->owner, &fast);
    if (clock_is_stopped)
        return;
    store_relaxed(&record->last_ticks, now);
    uint64_t cpu_ns = usage_start(thread);
    if (record->tid == process_id)
        cpu_ns = 0;
    thread->gap_ticks = clock_us((int64_t)(cpu_ns / NS_PER_US));
    add_as_owner(&record->cpu_ns, cpu_ns);
    store_relaxed(&record->first_ticks, now - thread->gap_ticks);
    add_as_owner(&record->earlier_ticks, earlier_ticks);
    thread->next_checkpoint_ticks = thread->tick_ticks = now;
}

static struct thread *add_thread(void)
{
    struct rec_thread *record = store_allocate(sizeof *record, STORE_DETAIL);
    struct thread *thread = record ? heap_allocate_lines(sizeof *thread) : NULL;

    if (!thread)
        return NULL;
    thread->record = record;
    thread->generation = process_generation;
    slots_start(&thread->slots);
    struct edge *root = edge_for(thread, &path_root);
    if (!root || !frames_start(thread, root))
        return NULL;
    record->pid = process_id;
    begin(thread);
    thread->random = (uint32_t)(record->last_ticks >> ARCH_COUNTER_SHIFT) | 1;
    push_atomically(&store_header->threads, &record->next, store_offset(record));
    push_atomically(&threads, &thread->next, thread);
    add_atomically(&thread_count, 1);
    return thread;
}

/* A forked child's list still ends in its parent's threads. */
static struct thread *if_ours(struct thread *thread)
{
    return thread && thread->generation == process_generation ? thread : NULL;
}

/* An odd count of claims marks a state that is changing hands. */
static bool claim_if_ended(struct thread *thread, bool ask_kernel)
{
    uint32_t claims = load_acquire(&thread->claims);
    uint32_t tid = load_relaxed(&thread->record->tid);
    bool has_ended = ask_kernel ? tid && SYSTEM_CALL(SYS_tgkill, process_id, tid, 0) == -ESRCH
                                : load_relaxed(&thread->owner) == &fast;

    return has_ended && claims % 2 == 0 && !thread->is_shared &&
           compare_and_swap(&thread->claims, &claims, claims + 1);
}

static struct thread *claim_ended(const struct seat *seat)
{
    struct thread *first = if_ours(load_acquire(&threads));
    struct thread *seated = seat ? if_ours(load_acquire(&seat->thread)) : NULL;

    if (seated && claim_if_ended(seated, false))
        return seated;
    for (int i = 0; first && i < STATES_PROBED; i++) {
        struct thread *thread = if_ours(load_acquire(&next_to_probe));
        thread = thread ? thread : first;
        store_release(&next_to_probe, thread->next);
        if (claim_if_ended(thread, true))
            return thread;
    }
    return NULL;
}

static struct thread *find_state(void)
{
    struct seat *seat = trie_intern(&seats, &fast, 0, sizeof *seat);
    bool has_plenty = load_relaxed(&thread_count) >= UNSHARED_STATES;
    struct thread *thread = has_plenty ? NULL : add_thread();

    if (!thread && (thread = claim_ended(seat))) {
        nesting_leave_all(thread);
        begin(thread);
        store_release(&thread->claims, thread->claims + 1);
    }
    if (!thread && has_plenty)
        thread = add_thread();
    if (thread && seat)
        store_release(&seat->thread, thread);
    return thread;
}

static struct thread *start_thread(void)
{
    if (load_relaxed(&counted_generation) != process_generation) {
        thread_count = events_until_search = 0;
        store_relaxed(&counted_generation, process_generation);
    }
    if (events_until_search) {
        events_until_search--;
        return NULL;
    }
    uint64_t signal_mask = system_block_signals();
    struct thread *thread = if_ours(fast.thread) ? fast.thread : find_state();
    if (thread) {
        fast.shown = &thread->record->path;
        fast.thread = thread;
    } else {
        events_until_search = EVENTS_BETWEEN_SEARCHES;
    }
    system_restore_signals(signal_mask);
    return thread;
}

static struct thread *try_to_acquire(uintptr_t sp)
{
    struct thread *thread = fast.thread;

    fast.tick = FAST_CLOSED;
    if (thread && thread->fork_sp) {
        process_look_for_fork();
        if (sp >= thread->fork_sp)
            thread->fork_sp = 0;
    }
    uintptr_t epoch = process_epoch();
    if (!epoch || (!if_ours(thread) && !(thread = start_thread())) || thread->is_shared)
        return NULL;
    /* A handler that jumps out of an event leaves the state busy. */
    if (!arch_claim(&thread->holder) && !stack_was_left(thread->holder, sp))
        return NULL;
    threads_hold(thread, sp);
    if (thread->epoch != epoch) {
        slots_forget(&thread->slots, true);
        thread->epoch = epoch;
    }
    thread->is_disturbed = true;
    return thread;
}

/* Until the state is claimed, a signal handler that forks cannot know that it is in use. */
struct thread *threads_acquire_slowly(uintptr_t sp)
{
    struct thread *thread;

    do
        thread = try_to_acquire(sp);
    while (thread && !if_ours(thread));
    return thread;
}

void threads_forget_addresses(void)
{
    process_new_epoch();
    for (struct thread *thread = if_ours(load_acquire(&threads)); thread;
         thread = if_ours(thread->next))
        slots_forget(&thread->slots, false);
}

void threads_mark_end(void)
{
    for (struct thread *thread = if_ours(load_acquire(&threads)); thread;
         thread = if_ours(thread->next))
        usage_read_last(thread);
}
