/* Keeps a thread's frames and its path true when calls do not end by returning in order: after a
   jump, a throw or a switch of coroutines. Owner only. */
#ifndef AUDITPROF_RECORD_NESTING_H
#define AUDITPROF_RECORD_NESTING_H

#include "record/engine.h"
#include "record/stack.h"
#include "record/thread.h"

struct edge *nesting_find_in_progress(struct thread *thread, uintptr_t sp, bool is_tail_call);
bool nesting_search_returning(struct thread *thread, uintptr_t sp, uintptr_t return_address);

/* Ends them all. */
void nesting_leave_all(struct thread *thread);

/* Ends the calls that cannot be in progress when another is entered at `sp`, as of the thread's
   latest event. Returns the innermost one that is left. */
ALWAYS_INLINE struct edge *nesting_find_caller(struct thread *thread, uintptr_t sp,
                                               uintptr_t return_address)
{
    const struct frame *top = thread->top;

    if (likely(fast.path == path_key(top->edge->path) && top->weight && sp < top->sp) &&
        likely(!stack_has_alternate()))
        return top->edge;
    return nesting_find_in_progress(thread, sp, engine->route_at(return_address));
}

/* The same when an untimed call returns at `sp`, and is itself still in progress. */
static inline struct edge *nesting_find_returning_path(struct thread *thread, uintptr_t sp)
{
    return nesting_find_in_progress(thread, sp, true);
}

/* Makes the frame that a timed return belongs to the top one. Returns false if there is none. */
ALWAYS_INLINE bool nesting_find_returning(struct thread *thread, uintptr_t sp,
                                          uintptr_t return_address)
{
    return likely(thread->top->sp == sp && thread->top->return_address == return_address) ||
           nesting_search_returning(thread, sp, return_address);
}

#endif
