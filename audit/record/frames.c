#include "record/frames.h"

#include "base/heap.h"
#include "base/text.h"
#include "record/stack.h"

enum {
    FIRST_CAPACITY = 8,
    /* How far down to look for a frame when the stack pointer is no guide. */
    SEARCHED_FRAMES = 256,
};

/* The old arrays stay valid, for an event that a signal handler interrupted. */
static bool resize(struct lane *lane, size_t capacity)
{
    struct rec_frame *shown = store_allocate(capacity * sizeof *shown, STORE_DETAIL);
    struct frame *frames = shown ? heap_allocate_lines((capacity + 1) * sizeof *frames) : NULL;
    size_t depth = lane->top - lane->frames;

    if (!frames)
        return false;
    frames[0] = (struct frame){ .edge = &lane->edges.root, .sp = UINTPTR_MAX - 1, .shown = shown };
    for (size_t i = 1; i < capacity; i++) {
        frames[i].shown = &shown[i];
        if (i > depth)
            continue;
        frames[i] = lane->frames[i];
        frames[i].shown = shown + (lane->frames[i].shown - lane->shown_frames);
        shown[i] = lane->shown_frames[i];
    }
    lane->shown_frames = shown;
    lane->frames = frames;
    lane->top = frames + depth;
    lane->frame_capacity = capacity;
    store_release(&lane->timeline.record->frames, store_offset(shown));
    return true;
}

bool frames_start(struct lane *lane)
{
    return resize(lane, FIRST_CAPACITY);
}

bool frames_make_room(struct lane *lane)
{
    return lane->top[1].shown ||
           (lane->frame_capacity < RECORDING_MAX_DEPTH && resize(lane, lane->frame_capacity * 2));
}

void frames_abandon_above(struct lane *lane, const struct frame *kept)
{
    for (struct frame *frame = lane->top; frame > kept; frame--) {
        struct rec_context *context = frame->edge->context;
        int64_t ticks = timeline_now(&lane->timeline) - frame->shown->start_ticks;

        add_as_owner(&context->unreturned_calls, 1);
        lane->top = frame - 1;
        if (!frame_is_timed(lane, frame))
            continue;
        frames_pop_timed(lane, frame);
        add_as_owner(&context->unreturned_ticks, ticks);
        add_as_owner(&frame[-1].edge->context->nested_ticks, ticks);
        if (frame->shown->flags & REC_FRAME_RECURSIVE)
            add_as_owner(&context->recursive_ticks, ticks);
    }
}

struct frame *frames_find_parent(const struct lane *lane, uintptr_t sp, bool is_tail_call)
{
    struct frame *frame = lane->top;
    uintptr_t height = stack_height(sp);

    while (frame > lane->frames && height >= stack_height(frame->sp) + is_tail_call)
        frame--;
    return frame;
}

struct frame *frames_find_returning(const struct lane *lane, uintptr_t sp, uintptr_t real_return)
{
    size_t out_of_order = 0;

    for (struct frame *frame = lane->top; frame > lane->frames; frame--) {
        if (frame_is_returning(frame, sp, real_return))
            return frame;
        if (frame->sp > sp && ++out_of_order > SEARCHED_FRAMES)
            break;
    }
    return NULL;
}

bool frames_hold(const struct lane *lane, const struct function *function)
{
    const struct frame *frame = lane->top;

    for (int i = 0; i < SEARCHED_FRAMES && frame > lane->frames; i++, frame--)
        if (frame->edge->callee->function == function)
            return true;
    return false;
}
