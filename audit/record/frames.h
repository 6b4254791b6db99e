/* A lane's stack of calls in progress. Owner only. */
#ifndef AUDITPROF_RECORD_FRAMES_H
#define AUDITPROF_RECORD_FRAMES_H

#include "record/lane.h"

/* Above this bit, a sampled frame's flags hold how many skipped calls it stands for. */
enum { FRAME_WEIGHT_SHIFT = 8 };

/* Returns false when there is no room. */
bool frames_start(struct lane *lane);
/* Makes room for one more. Returns false if there is none. */
bool frames_make_room(struct lane *lane);

/* Closes the calls above `kept`, which will never be seen to return, as of the latest event. */
void frames_abandon_above(struct lane *lane, const struct frame *kept);

/* The frame that a call entered at `sp` is nested in. */
struct frame *frames_find_parent(const struct lane *lane, uintptr_t sp, bool is_tail_call);
/* The frame that a return belongs to, or NULL. */
struct frame *frames_find_returning(const struct lane *lane, uintptr_t sp, uintptr_t real_return);
bool frames_hold(const struct lane *lane, const struct function *function);

ALWAYS_INLINE bool frame_is_returning(const struct frame *frame, uintptr_t sp,
                                      uintptr_t real_return)
{
    return frame->sp == sp && frame->edge->real_return == real_return;
}

static inline bool frame_is_timed(const struct lane *lane, const struct frame *frame)
{
    return !lane->is_sampling || !frame->quick_return;
}

/* `frame` is the one above the top. */
ALWAYS_INLINE void frames_push(struct lane *lane, struct frame *frame, struct edge *edge,
                               uintptr_t sp, uintptr_t quick_return)
{
    frame->edge = edge;
    frame->sp = sp;
    frame->quick_return = quick_return;
    signal_fence();
    lane->top = frame;
}

/* Timed frames are in the recording too, so that a reader can account for calls in progress. */
ALWAYS_INLINE void frames_show(struct lane *lane, const struct frame *frame, uint32_t flags,
                               int64_t start_ticks)
{
    struct rec_thread *record = lane->timeline.record;
    struct rec_frame *shown = frame->shown;

    store_as_owner(&shown->start_ticks, start_ticks);
    shown->context = (char *)frame->edge->context - lane->recording;
    shown->flags = flags;
    store_release(&record->depth, shown - lane->shown_frames);
}

ALWAYS_INLINE void frames_pop_timed(struct lane *lane, struct frame *frame)
{
    lane->top = frame - 1;
    store_relaxed(&lane->timeline.record->depth, frame->shown - lane->shown_frames - 1);
}

#endif
