/* A thread's stack of timed calls, and the sums that each adds to when it ends. Owner only. */
#ifndef AUDITPROF_RECORD_FRAMES_H
#define AUDITPROF_RECORD_FRAMES_H

#include "record/thread.h"

/* From this much own time on, it pays to ask the kernel whether a call waited or faulted. */
enum { FRAMES_LONG_US = 4 };

/* Returns false when there is no room. */
bool frames_start(struct thread *thread, struct edge *root);
bool frames_enlarge(struct thread *thread);

/* Pops the top frame, which has returned at the thread's latest event. */
void frames_close(struct thread *thread);
/* Pops the top frame, which was left by a jump or a throw, or yielded to another coroutine. Returns
   its duration so far. */
int64_t frames_abandon(struct thread *thread);

/* Whether the function has a frame. */
bool frames_hold(const struct thread *thread, const struct function *function);

static inline int64_t frames_own_ticks(const struct thread *thread, const struct frame *frame)
{
    return thread_unclaimed(thread) - thread_shown(thread, frame)->start_unclaimed;
}

/* The call starts at the thread's latest event. Returns NULL when there is no room. */
ALWAYS_INLINE struct frame *frames_push(struct thread *thread, struct edge *edge,
                                        struct edge *caller, uint32_t weight)
{
    if (unlikely(thread->top + 1 == thread->frames + thread->frame_capacity) &&
        !frames_enlarge(thread))
        return NULL;
    struct frame *frame = thread->top + 1;
    struct rec_frame *shown = thread_shown(thread, frame);

    frame->edge = edge;
    frame->caller = caller;
    frame->sp = edge->context->sp;
    frame->weight = weight;
    frame->is_recursive = frame->shares_stub = false;
    frame->return_address = 0;
    frame->earlier_ticks = 0;
    frame->start_wait_ticks = thread->wait_ticks;
    frame->usage = (struct usage){ 0 };
    shown->context = edge->is_listed ? store_offset(edge->context) : 0;
    shown->flags = weight ? 0 : REC_FRAME_ADOPTED;
    shown->start_ticks = thread_now(thread);
    shown->start_unclaimed = thread_unclaimed(thread);
    shown->began_ticks = thread->record->last_ticks;
    signal_fence();
    thread->top = frame;
    store_release(&thread->record->depth, frame - thread->frames);
    return frame;
}

/* Adds `times` the usage to the edge's tallies. */
void frames_add_usage(struct thread *thread, struct edge *edge, const struct usage *usage,
                      int64_t times);

#endif
