#include "record/nesting.h"

#include "base/heap.h"
#include "record/edge.h"
#include "record/frames.h"

enum {
    /* How far down to look for a frame when the stack pointer is no guide. */
    SEARCHED_FRAMES = 256,
    SUSPENDED_BITS = 12,
    SUSPENDED_WAYS = 4,
    MOST_RESUMED_CALLERS = 16,
};

/* A call that was left may only have yielded. Newer ones displace it, and it then stays unfinished.
 */
struct suspended_call {
    struct edge *edge, *caller;
    uintptr_t sp, return_address;
    int64_t ticks;
    uintptr_t outer_sp, outer_return_address; /* of the frame below, if that was left with it */
    bool is_recursive;
};

static struct suspended_call *find_suspended(const struct thread *thread, uintptr_t sp,
                                             uintptr_t return_address, bool may_displace)
{
    size_t home = ((sp ^ return_address) * PATH_SCATTER) >> (8 * sizeof sp - SUSPENDED_BITS);
    struct suspended_call *ways = thread->suspended + home, *spare = ways;

    for (struct suspended_call *call = ways; thread->suspended && call < ways + SUSPENDED_WAYS;
         call++) {
        if (call->sp == sp && call->return_address == return_address)
            return call;
        spare = call->sp ? spare : call;
    }
    return may_displace && thread->suspended ? spare : NULL;
}

static void leave_top(struct thread *thread, const struct frame *kept)
{
    const struct frame *frame = thread->top, *outer = frame - 1 > kept ? frame - 1 : NULL;

    thread->is_disturbed = true;
    if (!frame->weight) {
        frames_close(thread);
        return;
    }
    int64_t ticks = frames_abandon(thread);
    if (!thread->suspended)
        thread->suspended =
            heap_allocate(((1 << SUSPENDED_BITS) + SUSPENDED_WAYS) * sizeof *thread->suspended);
    struct suspended_call *call = find_suspended(thread, frame->sp, frame->return_address, true);
    if (call && !frame->shares_stub)
        *call = (struct suspended_call){ frame->edge,
                                         frame->caller,
                                         frame->sp,
                                         frame->return_address,
                                         ticks,
                                         outer ? outer->sp : 0,
                                         outer ? outer->return_address : 0,
                                         frame->is_recursive };
}

static void leave_above(struct thread *thread, const struct frame *kept)
{
    while (thread->top > kept)
        leave_top(thread, kept);
}

void nesting_leave_all(struct thread *thread)
{
    leave_above(thread, thread->frames);
}

static bool resume(struct thread *thread, uintptr_t sp, uintptr_t return_address, int callers)
{
    struct suspended_call *found = sp ? find_suspended(thread, sp, return_address, false) : NULL;

    if (!found)
        return false;
    struct suspended_call call = *found;
    found->sp = 0;
    if (callers)
        resume(thread, call.outer_sp, call.outer_return_address, callers - 1);
    call.edge->context->sp = sp;
    struct frame *frame = frames_push(thread, call.edge, call.caller, 1);
    if (!frame)
        return false;
    frame->return_address = return_address;
    frame->earlier_ticks = call.ticks;
    frame->is_recursive = call.is_recursive;
    edge_add(edge_tally(thread, call.edge, REC_TALLY_UNFINISHED, 0, 0), -1, -call.ticks);
    return true;
}

static bool was_left(uintptr_t entered_sp, uintptr_t sp, bool is_tail_call)
{
    return entered_sp != UINTPTR_MAX && stack_height(sp) >= stack_height(entered_sp) + is_tail_call;
}

static bool is_within(const struct path *path, const struct path *outer)
{
    while (path && path->depth > outer->depth)
        path = path_above(path);
    return path == outer;
}

/* The return of an adopted call passes unseen. */
static bool has_returned(const struct frame *frame, const struct edge *current)
{
    return !frame->weight && (frame->calls != edge_calls(frame->edge) ||
                              !is_within(current->path, frame->edge->path));
}

/* A context keeps the stack pointer of its latest call. Where its calls can nest, that may be an
   inner one that has returned, so it counts only when frames show that calls were left. */
static struct edge *innermost_in_progress(struct thread *thread, struct edge *current, uintptr_t sp,
                                          bool is_tail_call, bool calls_were_left)
{
    for (struct edge *edge = current;
         edge != thread->top->edge && was_left(edge->context->sp, sp, is_tail_call);) {
        const struct path *path = edge->path;
        if ((path->flags & PATH_FOLDED) && !calls_were_left)
            break;
        edge = path_above(path) ? thread_edge(thread, path_above(path)) : thread->top->edge;
        if (!(path->flags & PATH_RECURSION))
            current = edge;
    }
    return current;
}

struct edge *nesting_find_in_progress(struct thread *thread, uintptr_t sp, bool is_tail_call)
{
    struct edge *current = thread_current(thread);
    const struct frame *kept = thread->top;
    bool calls_were_left = false;

    for (; kept > thread->frames; kept--) {
        if (has_returned(kept, current))
            continue;
        if (!was_left(kept->sp, sp, is_tail_call))
            break;
        current = kept->caller;
        calls_were_left = true;
    }
    leave_above(thread, kept);
    return innermost_in_progress(thread, current, sp, is_tail_call, calls_were_left);
}

bool nesting_search_returning(struct thread *thread, uintptr_t sp, uintptr_t return_address)
{
    size_t out_of_order = 0;

    for (const struct frame *frame = thread->top; frame > thread->frames; frame--) {
        if (likely(frame->sp == sp && frame->return_address == return_address)) {
            leave_above(thread, frame);
            return true;
        }
        if (frame->sp > sp && ++out_of_order > SEARCHED_FRAMES)
            break;
    }
    /* This is a coroutine that goes on, or a second return from setjmp or vfork. */
    thread_set_current(thread, nesting_find_in_progress(thread, sp, false));
    return resume(thread, sp, return_address, MOST_RESUMED_CALLERS);
}
