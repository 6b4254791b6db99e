#include "record/lane.h"

#include "base/clock.h"
#include "base/heap.h"
#include "base/system.h"
#include "record/frames.h"
#include "record/process.h"
#include "record/stack.h"

enum {
    /* Beyond this many, threads take over the lanes of ended ones. */
    UNSHARED_LANES = 64,
    LANES_PROBED = 8,
    MOST_NESTED_INTERRUPTS = 4,
    /* Looking for a lane takes system calls, so a thread that found none waits. */
    EVENTS_BETWEEN_SEARCHES = 1024,
};

/* No hook runs when a thread ends. But libc reuses stacks, and a thread whose thread-local data is
   where another's was knows that the other has ended. */
struct seat {
    struct trie_node node;
    struct lane *lane;
};

__thread struct lane *current_lane;
static __thread uint32_t events_until_search;

static struct lane *lanes;
static uint32_t lane_count;
static struct lane *next_to_probe;
static struct trie_node *seats;

static uint32_t thread_id(void)
{
    long id = SYSTEM_CALL(SYS_gettid);
    return MAXIMUM(id, 0);
}

static struct lane *new_lane(uint32_t flags)
{
    struct rec_thread *record = store_allocate(sizeof *record, STORE_DETAIL);
    struct lane *lane = record ? heap_allocate_lines(sizeof *lane) : NULL;

    if (!lane)
        return NULL;
    *record = (struct rec_thread){
        .pid = process_id, .tid = thread_id(), .thread_count = 1, .flags = flags
    };
    record->first_ticks = record->last_ticks = clock_fenced();
    lane->recording = store_at(0);
    lane->holder = LANE_FREE;
    lane->gate = LANE_GATE_CLOSED;
    lane->is_sampling = store_header->mode == REC_MODE_SAMPLE;
    lane->timeline.record = record;
    lane->timeline.step_ticks = (int32_t)MINIMUM(store_header->clock_step_ticks, 1 << 26);
    lane->generation = process_generation;
    lane->random = (uint32_t)record->first_ticks | 1;
    lane->next_burst_ticks = record->first_ticks - (UINT64_C(1) << 62); /* long overdue */
    if (!edge_table_start(&lane->edges, store_header->mode == REC_MODE_COUNT) ||
        !frames_start(lane))
        return NULL;
    push_atomically(&store_header->threads, &record->next, store_offset(record));
    return lane;
}

bool lane_leave_parent(void)
{
    lane_count = events_until_search = 0;
    return current_lane && current_lane->holder != LANE_FREE;
}

/* A forked child's list still ends in its parent's lanes. */
static struct lane *if_ours(struct lane *lane)
{
    return lane && lane->generation == process_generation ? lane : NULL;
}

/* An odd count of claims marks a lane that is changing hands. */
static bool claim_if_ended(struct lane *lane, bool ask_kernel)
{
    uint32_t claims = load_acquire(&lane->claims);
    uint32_t tid = load_relaxed(&lane->timeline.record->tid);
    bool has_ended = ask_kernel ? tid && SYSTEM_CALL(SYS_tgkill, process_id, tid, 0) == -ESRCH
                                : load_relaxed(&lane->owner) == &current_lane;

    return has_ended && claims % 2 == 0 && !lane->is_shared &&
           compare_and_swap(&lane->claims, &claims, claims + 1);
}

static struct lane *claim_ended_lane(const struct seat *seat)
{
    struct lane *first = if_ours(load_acquire(&lanes));
    struct lane *seated = seat ? if_ours(load_acquire(&seat->lane)) : NULL;

    if (seated && claim_if_ended(seated, false))
        return seated;
    for (int i = 0; first && i < LANES_PROBED; i++) {
        struct lane *lane = if_ours(load_acquire(&next_to_probe));
        lane = lane ? lane : first;
        store_release(&next_to_probe, lane->next);
        if (claim_if_ended(lane, true))
            return lane;
    }
    return NULL;
}

static void inherit(struct lane *lane)
{
    struct rec_thread *record = lane->timeline.record;
    uint64_t now = clock_fenced();

    frames_abandon_above(lane, lane->frames);
    if (!clock_is_stopped) {
        uint64_t earlier_ticks = record->earlier_ticks + (record->last_ticks - record->first_ticks);
        store_relaxed(&record->last_ticks, now);
        store_relaxed(&record->first_ticks, now);
        store_relaxed(&record->earlier_ticks, earlier_ticks);
    }
    store_relaxed(&record->tid, thread_id());
    add_as_owner(&record->thread_count, 1);
    lane->holder = LANE_FREE;
    lane->fork_sp = 0;
    store_relaxed(&lane->owner, &current_lane);
    store_release(&lane->claims, lane->claims + 1);
}

static struct lane *add_lane(void)
{
    struct lane *lane = new_lane(0);

    if (!lane)
        return NULL;
    lane->owner = &current_lane;
    push_atomically(&lanes, &lane->next, lane);
    add_atomically(&lane_count, 1);
    return lane;
}

static struct lane *find_lane(void)
{
    struct seat *seat = trie_intern(&seats, &current_lane, 0, sizeof *seat);
    bool has_plenty = load_relaxed(&lane_count) >= UNSHARED_LANES;
    struct lane *lane = has_plenty ? NULL : add_lane();

    if (!lane && (lane = claim_ended_lane(seat)))
        inherit(lane);
    if (!lane && has_plenty)
        lane = add_lane();
    if (lane && seat)
        store_release(&seat->lane, lane);
    return lane;
}

static struct lane *start_thread(void)
{
    if (events_until_search) {
        events_until_search--;
        return NULL;
    }
    uint64_t signal_mask = system_block_signals();
    struct lane *lane = if_ours(current_lane) ? current_lane : find_lane();
    if (lane)
        current_lane = lane;
    else
        events_until_search = EVENTS_BETWEEN_SEARCHES;
    system_restore_signals(signal_mask);
    return lane;
}

static struct lane *claim_free_lane(struct lane *lane, uintptr_t sp)
{
    for (int depth = 0; lane && unlikely(!lane_claim(lane, sp)); depth++) {
        /* A handler that jumps out of an event leaves the lane busy. */
        if (stack_was_left(lane->holder, sp)) {
            lane_hold(lane, sp);
            lane->epoch = 0;
            break;
        }
        if (!lane->interrupts && depth < MOST_NESTED_INTERRUPTS &&
            (lane->interrupts = new_lane(REC_THREAD_INTERRUPTS)))
            timeline_copy_costs(&lane->interrupts->timeline, &lane->timeline);
        lane = lane->interrupts;
    }
    return lane;
}

static struct lane *try_to_acquire(uintptr_t sp)
{
    struct lane *lane = current_lane;

    if (unlikely(lane && lane->fork_sp)) {
        process_look_for_fork();
        if (sp >= lane->fork_sp)
            lane->fork_sp = 0;
    }
    uintptr_t epoch = process_epoch();
    if (unlikely(!epoch || (!if_ours(lane) && !(lane = start_thread())) || lane->is_shared))
        return NULL;
    lane = claim_free_lane(lane, sp);
    if (lane && unlikely(lane->epoch != epoch)) {
        edge_table_forget_addresses(&lane->edges);
        lane->epoch = epoch;
    }
    return lane;
}

/* Until the lane is claimed, a signal handler that forks cannot know that it is in use. */
struct lane *lane_acquire(uintptr_t sp)
{
    struct lane *lane;

    do
        lane = try_to_acquire(sp);
    while (lane && unlikely(!if_ours(lane)));
    return lane;
}
