#include "stubs/quick.h"

#include "base/clock.h"
#include "record/careful.h"
#include "record/duration.h"
#include "record/process.h"

/* Busy first and the gate second: once the gate has been passed, a handler that forks must be able
   to see that the recording is in use. */
ALWAYS_INLINE bool acquire(struct lane *lane, uintptr_t sp)
{
    if (unlikely(!lane) || unlikely(!lane_claim(lane, sp)))
        return false;
    if (likely(lane->gate == load_relaxed(&process_page.epoch)))
        return true;
    lane_release(lane);
    return false;
}

enum framing {
    FLAT,     /* count mode has no frames at all */
    UNFRAMED, /* the call has a parent, but its return is not taken */
    FRAMED,
};

/* Returns false if the call needs the careful path. */
ALWAYS_INLINE bool enter(const struct callee *callee, const struct arch_call *call,
                         enum rec_mode mode, enum framing framing, uintptr_t *resume)
{
    struct lane *lane = current_lane;
    uintptr_t sp = arch_call_sp(call);

    if (unlikely(!acquire(lane, sp)))
        return false;
    uint64_t ticks = mode == REC_MODE_TIME && ARCH_COUNTER_HIDES_LOADS ? clock_quick(false) : 0;
    struct frame *top = lane->top;
    struct edge *edge = edge_find(&lane->edges, framing != FLAT ? top->edge->context : NULL,
                                  call->return_address, callee);
    uint64_t calls = likely(edge) ? edge->context->calls + 1 : 0;
    if (unlikely(!edge) || unlikely(calls >= edge->careful_at) ||
        unlikely(framing != FLAT && sp >= top->sp + edge->is_tail_call) ||
        unlikely(framing == FRAMED && !top[1].shown)) {
        lane_release(lane);
        return false;
    }
    store_as_owner(&edge->context->calls, calls);
    if (framing == FRAMED)
        frames_push(lane, top + 1, edge, sp, edge->real_return);
    *resume = edge->resume;
    if (mode == REC_MODE_SAMPLE && framing == UNFRAMED) {
        lane->timeline.untimed[UNTIMED_LEAF].calls++;
        *resume = callee->target;
    }
    if (mode == REC_MODE_TIME) {
        if (!ARCH_COUNTER_HIDES_LOADS || unlikely(edge->before.needs_fence))
            ticks = clock_quick(edge->before.needs_fence);
        frames_show(lane, top + 1, edge->frame_flags | REC_FRAME_TIMED,
                    timeline_quick_event(&lane->timeline, &edge->before, ticks));
    }
    lane_release(lane);
    return true;
}

/* Tail calls share one return with the call that made them. */
ALWAYS_INLINE bool returns_too(const struct frame *popped, const struct arch_call *call)
{
    return unlikely(popped[-1].sp == arch_call_sp(call));
}

ARCH_KEEPS_REGISTERS NOINLINE static void leave_carefully(const struct arch_call *call)
{
    careful_leave(arch_call_sp(call), call->return_address);
}

ARCH_KEEPS_REGISTERS NOINLINE static void count_rare_duration(struct lane *lane, struct edge *edge,
                                                              unsigned bucket)
{
    rec_offset rows_before = edge->context->rows;

    duration_count(lane, edge, bucket, 1);
    /* Getting room may have taken system calls. */
    if (edge->context->rows != rows_before)
        timeline_depart(&lane->timeline, clock_quick(true));
}

ALWAYS_INLINE void close_timed(struct lane *lane, struct frame *frame, int64_t now_ticks)
{
    unsigned earlier =
        duration_take_turns(frame->edge->context, duration_book(lane, frame, now_ticks, 1));

    if (likely(earlier) && unlikely(!duration_count_quickly(lane, frame->edge, earlier - 1, 1)))
        count_rare_duration(lane, frame->edge, earlier - 1);
}

ALWAYS_INLINE bool leave_frames(struct lane *lane, const struct arch_call *call, enum rec_mode mode)
{
    struct frame *frame = lane->top;

    if (unlikely(frame->sp != arch_call_sp(call)) ||
        unlikely(frame->quick_return != call->return_address))
        return false;
    if (mode == REC_MODE_TIME) {
        struct stretch *stretch = &frame->edge->inside;
        int64_t now_ticks =
            timeline_quick_event(&lane->timeline, stretch, clock_quick(stretch->needs_fence));
        for (;; now_ticks = timeline_now(&lane->timeline), frame--) {
            close_timed(lane, frame, now_ticks);
            if (!returns_too(frame, call))
                return true;
        }
    }
    do {
        lane->top = frame - 1;
        lane->timeline.untimed[UNTIMED_FRAMED].calls++;
        if (!returns_too(frame, call))
            return true;
    } while ((--frame)->quick_return);
    return false;
}

ALWAYS_INLINE void leave(const struct arch_call *call, enum rec_mode mode)
{
    struct lane *lane = current_lane;

    if (likely(acquire(lane, arch_call_sp(call)))) {
        bool is_done = leave_frames(lane, call, mode);
        lane_release(lane);
        if (likely(is_done))
            return;
    }
    leave_carefully(call);
}

ALWAYS_INLINE uintptr_t enter_carefully(struct callee *callee, const struct arch_call *call,
                                        enum rec_mode mode)
{
    uintptr_t resume = careful_enter(callee, arch_call_sp(call), call->return_address, mode);
    return resume ? resume : callee->target;
}

#define HANDLER(name, mode, framing)                                     \
    static uintptr_t name(struct callee *callee, struct arch_call *call) \
    {                                                                    \
        uintptr_t resume;                                                \
        return likely(enter(callee, call, mode, framing, &resume))       \
                   ? resume                                              \
                   : enter_carefully(callee, call, mode);                \
    }

HANDLER(enter_timed, REC_MODE_TIME, FRAMED)
HANDLER(enter_sampled, REC_MODE_SAMPLE, FRAMED)
HANDLER(enter_sampled_leaf, REC_MODE_SAMPLE, UNFRAMED)
HANDLER(enter_counted, REC_MODE_COUNT, FLAT)
HANDLER(enter_untimed, REC_MODE_COUNT, UNFRAMED)

callee_handler *quick_handler(enum rec_mode mode, bool is_leaf)
{
    if (ARCH_FINDS_LEAVES && mode == REC_MODE_SAMPLE && is_leaf)
        return enter_sampled_leaf;
    if (mode != REC_MODE_COUNT)
        return mode == REC_MODE_TIME ? enter_timed : enter_sampled;
    return store_header->mode == REC_MODE_COUNT ? enter_counted : enter_untimed;
}

#if ARCH_HAS_BARE_HANDLERS
ARCH_KEEPS_REGISTERS NOINLINE static uintptr_t enter_bare_carefully(const struct arch_call *call)
{
    return enter_carefully(arch_bare_callee(call), call, store_header->mode);
}

#define BARE_ENTER(name, mode, framing)                                             \
    ARCH_KEEPS_REGISTERS static void name(void)                                     \
    {                                                                               \
        struct arch_call *call = ARCH_BARE_ENTRY();                                 \
        uintptr_t resume;                                                           \
        if (unlikely(!enter(arch_bare_callee(call), call, mode, framing, &resume))) \
            resume = enter_bare_carefully(call);                                    \
        arch_bare_resume(call, resume);                                             \
    }
#define BARE_LEAVE(name, mode)                  \
    ARCH_KEEPS_REGISTERS static void name(void) \
    {                                           \
        leave(ARCH_BARE_RETURN(), mode);        \
    }

BARE_ENTER(enter_timed_bare, REC_MODE_TIME, FRAMED)
BARE_ENTER(enter_sampled_bare, REC_MODE_SAMPLE, FRAMED)
BARE_ENTER(enter_sampled_leaf_bare, REC_MODE_SAMPLE, UNFRAMED)
BARE_ENTER(enter_counted_bare, REC_MODE_COUNT, FLAT)
BARE_LEAVE(leave_timed_bare, REC_MODE_TIME)
BARE_LEAVE(leave_sampled_bare, REC_MODE_SAMPLE)

stub_thunk *quick_enter_thunk(callee_handler *handler)
{
    return handler == enter_timed          ? (stub_thunk *)enter_timed_bare
           : handler == enter_sampled      ? (stub_thunk *)enter_sampled_bare
           : handler == enter_sampled_leaf ? (stub_thunk *)enter_sampled_leaf_bare
           : handler == enter_counted      ? (stub_thunk *)enter_counted_bare
                                           : arch_enter_thunk;
}

stub_thunk *quick_leave_thunk(void)
{
    return (stub_thunk *)(store_header->mode == REC_MODE_TIME ? leave_timed_bare
                                                              : leave_sampled_bare);
}
#else
void probe_leave(struct arch_call *call)
{
    if (store_header->mode == REC_MODE_TIME)
        leave(call, REC_MODE_TIME);
    else
        leave(call, REC_MODE_SAMPLE);
}

stub_thunk *quick_enter_thunk(callee_handler *handler)
{
    (void)handler;
    return arch_enter_thunk;
}

stub_thunk *quick_leave_thunk(void)
{
    return arch_leave_thunk;
}
#endif
