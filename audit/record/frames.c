#include "record/frames.h"

#include "base/clock.h"
#include "base/heap.h"
#include "base/system.h"
#include "base/text.h"
#include "base/tick.h"
#include "record/durations.h"
#include "record/edge.h"
#include "record/file_use.h"
#include "record/schedule.h"
#include "record/slowest.h"

enum {
    FIRST_CAPACITY = 8,
    SEARCHED_FRAMES = 256,
    /* A call that ran for less than this is not charged with a preemption that hit it. */
    SHORT_CALL_US = 50,
    /* An adopted call is booked from a tick's length on, and is worth a look from this one. */
    SUSPECT_US = 100,
    LONGEST_TICK_US = 10000,
    /* Spinning for this long is contention too. */
    CONTENDED_US = 4,
};

static bool resize(struct thread *thread, size_t capacity)
{
    struct rec_frame *shown = store_allocate(capacity * sizeof *shown, STORE_DETAIL);
    struct frame *frames = shown ? heap_allocate_lines(capacity * sizeof *frames) : NULL;
    size_t depth = thread->top - thread->frames;

    thread->is_disturbed = true;
    if (!frames)
        return false;
    memcpy(frames, thread->frames, thread->frame_capacity * sizeof *frames);
    memcpy(shown, thread->shown_frames, thread->frame_capacity * sizeof *shown);
    /* A signal handler that jumps out in between would leave these at odds. */
    uint64_t signal_mask = thread->frames ? system_block_signals() : UINT64_MAX;
    thread->shown_frames = shown;
    thread->frames = frames;
    thread->top = frames + depth;
    thread->frame_capacity = capacity;
    system_restore_signals(signal_mask);
    store_release(&thread->record->frames, store_offset(shown));
    return true;
}

bool frames_start(struct thread *thread, struct edge *root)
{
    if (!resize(thread, FIRST_CAPACITY))
        return false;
    *thread->frames =
        (struct frame){ .edge = root, .caller = root, .sp = UINTPTR_MAX, .weight = 1 };
    return true;
}

bool frames_enlarge(struct thread *thread)
{
    return thread->frame_capacity < RECORDING_MAX_DEPTH &&
           resize(thread, thread->frame_capacity * 2);
}

bool frames_hold(const struct thread *thread, const struct function *function)
{
    const struct frame *frame = thread->top;

    for (int i = 0; i < SEARCHED_FRAMES && frame > thread->frames; i++, frame--)
        if (frame->edge->path->site->callee->function == function)
            return true;
    return false;
}

/* The popped frame stays readable until the next push. */
ALWAYS_INLINE struct frame *pop(struct thread *thread)
{
    struct frame *frame = thread->top--;

    store_relaxed(&thread->record->depth, thread->top - thread->frames);
    return frame;
}

static void give_to_top(struct thread *thread, struct usage usage)
{
    struct usage *top = &thread->top->usage;

    top->blocked_ticks += usage.blocked_ticks;
    top->preempted_ticks += usage.preempted_ticks;
    top->faults += usage.faults;
}

ALWAYS_INLINE void claim(struct thread *thread, struct edge *edge, int64_t own_ticks)
{
    add_as_owner(&edge->context->own_ticks, own_ticks);
    add_as_owner(&thread->record->claimed_ticks, own_ticks);
}

void frames_add_usage(struct thread *thread, struct edge *edge, const struct usage *usage,
                      int64_t times)
{
    if (usage->blocked_ticks || usage->faults)
        edge_add(edge_tally(thread, edge, REC_TALLY_USAGE, 0, 0), usage->faults * times,
                 usage->blocked_ticks * times);
    if (usage->preempted_ticks)
        edge_add(edge_tally(thread, edge, REC_TALLY_USAGE, 1, 0), 0,
                 usage->preempted_ticks * times);
}

/* What the skipped calls are taken to have used was found in their caller's time. */
static void book_usage(struct thread *thread, const struct frame *frame, uint32_t weight)
{
    frames_add_usage(thread, frame->edge, &frame->usage, weight);
    if (weight > 1)
        frames_add_usage(thread, frame->caller, &frame->usage, 1 - (int64_t)weight);
}

static void book_contention(struct thread *thread, const struct frame *frame, int64_t ticks,
                            uint32_t weight)
{
    uintptr_t address = frame->edge->fast.factors[0];
    struct image *image = image_at(address);
    rec_offset object = image_record(image);

    edge_add(edge_tally(thread, frame->edge, REC_TALLY_LOCK, address - (object ? image->bias : 0),
                        object),
             weight, (frame->usage.blocked_ticks ? frame->usage.blocked_ticks : ticks) * weight);
}

/* The reporter charges a context for its children in the tree, so this does it for the rest. */
static void book_nesting(struct thread *thread, const struct frame *frame, int64_t own_ticks,
                         uint32_t weight)
{
    struct edge *caller = frame->caller;
    const struct path *path = frame->edge->path;

    if (path->flags & PATH_FOLDED)
        store_relaxed(&caller->context->flags, caller->context->flags | REC_CONTEXT_FOLDED_CALLS);
    edge_add(edge_tally(thread, caller, REC_TALLY_NESTED, 0, 0), 1, 0);
    if (weight > 1)
        edge_add(edge_tally(thread, caller, REC_TALLY_NESTED,
                            callee_is_leaf(path->site->callee) ? 2 : 1, 0),
                 weight - 1, own_ticks * (weight - 1));
}

static void book_long_call(struct thread *thread, const struct frame *frame, int64_t ticks,
                           uint32_t weight)
{
    struct edge *edge = frame->edge;
    enum call_role role = edge->facts ? edge->facts->role : ROLE_PLAIN;

    thread->is_disturbed = true;
    if (role == ROLE_LOCKS && (frame->usage.blocked_ticks || ticks >= clock_us(CONTENDED_US)))
        book_contention(thread, frame, ticks, weight);
    if (ticks < clock_us(SLOWEST_LEAST_US) || !edge->is_listed)
        return;
    struct rec_slow_call call = {
        .context = store_offset(edge->context),
        .tid = thread->record->tid,
        .flags = (frame->weight ? 0 : REC_SLOW_CALL_ADOPTED) |
                 (thread->record->flags & REC_THREAD_SPLIT ? REC_SLOW_CALL_SPLIT : 0),
        .began_ticks = thread_shown(thread, frame)->began_ticks,
        .ticks = ticks,
        .wait_ticks = thread->wait_ticks - frame->start_wait_ticks,
    };
    slowest_offer(thread, edge, &call, role == ROLE_IDLES);
}

/* Samples account for the untimed calls that are shorter than a tick. */
static bool is_worth_booking(struct thread *thread, const struct frame *frame, int64_t ticks)
{
    int64_t ran_ticks = ticks - frame->usage.preempted_ticks;

    if (ran_ticks >= MINIMUM(tick_period_ticks, clock_us(LONGEST_TICK_US)))
        return true;
    if (ran_ticks >= clock_us(SUSPECT_US) && frames_own_ticks(thread, frame) * 2 > ticks)
        schedule_burst(thread, frame->edge);
    give_to_top(thread, frame->usage);
    return false;
}

static int64_t shed_preemption(struct thread *thread, struct frame *frame, int64_t ticks)
{
    int64_t preempted_ticks =
        MINIMUM(frame->usage.preempted_ticks, frames_own_ticks(thread, frame));

    if (ticks - preempted_ticks >= clock_us(SHORT_CALL_US) || frame->usage.blocked_ticks)
        return 0;
    give_to_top(thread, (struct usage){ .preempted_ticks = preempted_ticks });
    frame->usage.preempted_ticks = 0;
    frame->start_wait_ticks += preempted_ticks;
    return preempted_ticks;
}

void frames_close(struct thread *thread)
{
    struct frame *frame = pop(thread);
    struct edge *edge = frame->edge;
    struct rec_context *context = edge->context;
    int64_t ticks = thread_now(thread) - thread_shown(thread, frame)->start_ticks;
    int64_t own_ticks = frames_own_ticks(thread, frame);

    if (unlikely(clock_is_stopped) ||
        (unlikely(!frame->weight) && !is_worth_booking(thread, frame, ticks)))
        return;
    if (unlikely(frame->usage.preempted_ticks)) {
        int64_t shed_ticks = shed_preemption(thread, frame, ticks);
        ticks -= shed_ticks;
        own_ticks -= shed_ticks;
    }
    uint32_t weight = schedule_observe(thread, edge, own_ticks, frame->weight ? frame->weight : 1);
    edge->accounted_calls += !frame->weight && edge->accounted_calls < edge_calls(edge);
    claim(thread, edge, own_ticks);
    if (!frame->is_recursive)
        add_as_owner(&context->total_ticks,
                     ticks + MINIMUM(ticks * (weight - 1), tick_period_ticks));
    ticks = MAXIMUM(ticks + frame->earlier_ticks, 0);
    durations_add(thread, edge, ticks, weight);
    if (unlikely(edge->file_use))
        file_use_add_times(edge->file_use, ticks, own_ticks, &frame->usage);
    if (weight > 1) {
        add_as_owner(&context->skipped_ticks, own_ticks * (weight - 1));
        add_as_owner(&context->skipped_calls, weight - 1);
        if (frame->caller == thread->frames->edge)
            thread->gap_ticks -= MAXIMUM(own_ticks - calibration_inside_ticks(), 0) * (weight - 1);
    }
    store_release(&context->timed_calls, context->timed_calls + 1);
    if (unlikely(edge->path->flags & (PATH_RECURSION | PATH_FOLDED)))
        book_nesting(thread, frame, own_ticks, weight);
    edge->is_long =
        own_ticks >= clock_us(FRAMES_LONG_US) || frame->usage.faults || frame->usage.blocked_ticks;
    if (unlikely(ticks >= clock_ticks_per_us / 2)) {
        book_usage(thread, frame, weight);
        if (ticks >= clock_ticks_per_us)
            book_long_call(thread, frame, ticks, weight);
    }
}

int64_t frames_abandon(struct thread *thread)
{
    struct frame *frame = pop(thread);
    int64_t ticks = thread_now(thread) - thread_shown(thread, frame)->start_ticks;

    edge_add(edge_tally(thread, frame->edge, REC_TALLY_UNFINISHED, 0, 0), 1,
             ticks + frame->earlier_ticks);
    if (clock_is_stopped)
        return 0;
    claim(thread, frame->edge, frames_own_ticks(thread, frame));
    if (!frame->is_recursive)
        add_as_owner(&frame->edge->context->total_ticks, ticks);
    book_usage(thread, frame, 1);
    return ticks + frame->earlier_ticks;
}
