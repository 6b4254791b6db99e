#include "record/careful.h"

#include "base/clock.h"
#include "record/duration.h"
#include "record/engine.h"
#include "record/rehearsal.h"
#include "record/schedule.h"
#include "store/rate.h"

ALWAYS_INLINE void depart(struct lane *lane)
{
    if (likely(!clock_is_stopped))
        timeline_depart(&lane->timeline, clock_fenced());
    lane_release(lane);
}

static int64_t arrive(struct lane *lane, enum event event, uint64_t ticks)
{
    return clock_is_stopped ? 0 : timeline_arrive(&lane->timeline, event, ticks);
}

/* Does the chores that are due, and decides whether the next event may be quick. Rehearsals let go
   of the lane, so this returns the one to depart from, or NULL. */
static struct lane *finish(struct lane *lane, uintptr_t sp, bool has_opened_frame)
{
    bool is_timing = store_header->mode != REC_MODE_COUNT;
    unsigned rehearsals = is_timing && !clock_is_stopped ? schedule_finish_event(lane) : 0;

    if (rehearsals && lane == current_lane && !(lane = rehearsal_run(lane, sp, rehearsals)))
        return NULL;
    rate_measure_if_due(lane->timeline.record->last_ticks);
    /* A return that is turned away at the gate takes the same path as a rehearsal's. */
    bool is_measuring = lane->burst_events || (has_opened_frame && !lane->top->quick_return);
    bool stays_careful = lane->fork_sp || (is_timing && (is_measuring || !clock_can_be_quick()));
    lane->gate = stays_careful ? LANE_GATE_CLOSED : lane->epoch;
    return lane;
}

static void close_top(struct lane *lane)
{
    struct frame *frame = lane->top;
    uint32_t weight = (frame->shown->flags >> FRAME_WEIGHT_SHIFT) + 1;

    if (!frame_is_timed(lane, frame) || clock_is_stopped) {
        lane->top--;
        return;
    }
    unsigned bucket = duration_book(lane, frame, timeline_now(&lane->timeline), weight);
    duration_count(lane, frame->edge, bucket, weight);
}

/* A sample stands for itself and for the calls skipped since the one before. */
static uint32_t sample_flags(struct edge *edge, bool is_due)
{
    struct rec_context *context = edge->context;

    if (!is_due)
        return 0;
    uint64_t skipped = context->calls - 1 - context->sampled_calls;
    skipped = MINIMUM((uint32_t)skipped, UINT32_MAX >> FRAME_WEIGHT_SHIFT);
    context->sampled_calls = context->calls;
    return REC_FRAME_TIMED | (uint32_t)skipped << FRAME_WEIGHT_SHIFT;
}

/* Returns false if the call gets no frame. */
static bool open_frame(struct lane *lane, struct edge *edge, uintptr_t sp, uint32_t flags,
                       bool is_measured)
{
    const struct frame *top = lane->top;

    if (!edge->above->knows_path) {
        flags |= frames_hold(lane, edge->callee->function) ? REC_FRAME_RECURSIVE : 0;
        edge->careful_at = 0;
    } else {
        flags |= edge->frame_flags;
    }
    /* A loop of tail calls takes no stack, so it must take no frames either. */
    if (edge->is_tail_call && (flags & REC_FRAME_RECURSIVE)) {
        edge->careful_at = 0;
        if (top->sp == sp && top->edge->is_tail_call && top->edge->frame_flags)
            close_top(lane);
    }
    if (!frames_make_room(lane))
        return false;
    struct frame *frame = lane->top + 1;
    if (lane->is_sampling && (flags & REC_FRAME_TIMED))
        frame->shown = lane->shown_frames +
                       MINIMUM(lane->timeline.record->depth + 1, lane->frame_capacity - 1);
    frames_push(lane, frame, edge, sp, is_measured ? 0 : edge->real_return);
    if (flags & REC_FRAME_TIMED)
        frames_show(lane, frame, flags, timeline_now(&lane->timeline));
    return true;
}

static struct edge *place_call(struct lane *lane, struct callee *callee, uintptr_t return_address,
                               enum rec_mode mode)
{
    struct edge *edge = edge_find(&lane->edges, lane->top->edge->context, return_address, callee);

    return edge ? edge
                : edge_add(&lane->edges, &lane->timeline, lane->top->edge, return_address, callee,
                           mode != REC_MODE_COUNT);
}

NOINLINE static uintptr_t record_entry(struct lane *lane, uint64_t ticks, struct callee *callee,
                                       uintptr_t sp, uintptr_t return_address, enum rec_mode mode)
{
    bool is_tail_call = engine->real_return(return_address) != return_address;

    frames_abandon_above(lane, frames_find_parent(lane, sp, is_tail_call));
    int64_t true_ticks = arrive(lane, EVENT_ENTRY, ticks);
    struct edge *edge = place_call(lane, callee, return_address, mode);
    if (!edge) {
        callee_count_loose(callee);
        return 0;
    }
    add_as_owner(&edge->context->calls, 1);
    if (mode == REC_MODE_TIME && schedule_is_learning(lane))
        timeline_learn(&lane->timeline, &edge->before, true_ticks);
    bool is_due = edge->context->calls >= edge->careful_at;
    if (is_due)
        schedule_next(lane, edge, mode);
    if (mode == REC_MODE_COUNT)
        return 0;
    if (!edge->resume || clock_is_stopped) {
        edge->careful_at = 0;
        return 0;
    }
    uint32_t flags = mode == REC_MODE_TIME ? REC_FRAME_TIMED : sample_flags(edge, is_due);
    if (mode == REC_MODE_SAMPLE && edge->careful_at > edge->context->calls + 1)
        store_relaxed(&edge->context->flags, edge->context->flags | REC_CONTEXT_SAMPLED);
    return open_frame(lane, edge, sp, flags, is_due) ? edge->resume : 0;
}

NOINLINE static void record_return(struct lane *lane, uint64_t ticks, uintptr_t sp,
                                   uintptr_t real_return)
{
    struct frame *frame = frames_find_returning(lane, sp, real_return);

    /* With no frame, this is a second return from setjmp or vfork, or another stack's call. */
    frames_abandon_above(lane, frame ? frame : frames_find_parent(lane, sp, false));
    int64_t true_ticks = arrive(lane, EVENT_RETURN, ticks);
    if (frame && store_header->mode == REC_MODE_TIME && schedule_is_learning(lane))
        timeline_learn(&lane->timeline, &frame->edge->inside, true_ticks);
    for (bool more = frame; more; more &= frame_is_returning(lane->top, sp, real_return)) {
        more = lane->top->edge->is_tail_call;
        close_top(lane);
    }
}

uintptr_t careful_enter(struct callee *callee, uintptr_t sp, uintptr_t return_address,
                        enum rec_mode mode)
{
    uint64_t ticks = clock_fenced();
    struct lane *lane = lane_acquire(sp);
    uintptr_t resume = 0;

    if (rehearsal_owns(callee)) {
        resume = rehearsal_enter(lane, ticks, return_address);
    } else if (lane) {
        resume = record_entry(lane, ticks, callee, sp, return_address, mode);
        lane = finish(lane, sp, resume);
    } else {
        callee_count_loose(callee);
    }
    if (lane)
        depart(lane);
    return resume;
}

void careful_leave(uintptr_t sp, uintptr_t real_return)
{
    uint64_t ticks = clock_fenced();
    struct lane *lane = lane_acquire(sp);

    if (lane && real_return == load_relaxed(&rehearsal.return_address)) {
        timeline_rehearsed(&lane->timeline, EVENT_RETURN, ticks);
    } else if (lane) {
        record_return(lane, ticks, sp, real_return);
        lane = finish(lane, sp, false);
    }
    if (lane)
        depart(lane);
}

uint64_t careful_pause(void)
{
    return current_lane ? clock_fenced() : 0;
}

void careful_resume(uint64_t paused_ticks)
{
    struct lane *lane = paused_ticks ? lane_acquire((uintptr_t)__builtin_frame_address(0)) : NULL;

    if (!lane)
        return;
    arrive(lane, EVENT_ENTRY, paused_ticks);
    depart(lane);
}
