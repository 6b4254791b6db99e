#include "record/slow.h"

#include "record/calibration.h"
#include "record/checkpoint.h"
#include "record/edge.h"
#include "record/engine.h"
#include "record/file_use.h"
#include "record/frames.h"
#include "record/nesting.h"
#include "record/outcome.h"
#include "record/placing.h"
#include "record/schedule.h"
#include "record/threads.h"

enum {
    BOOKED_GAP_US = 20, /* of the program's own code, so that gaps are sampled by their length */
    NEW_CALL_USAGE_US = 20,
    CALLS_PER_USAGE = 16,
    FAULTING_EVENT_US = 2, /* a shorter one took no page fault */
};

/* A signal handler may have recorded later events since the reading. */
ALWAYS_INLINE int64_t idle_ticks_at(const struct thread *thread, uint64_t ticks)
{
    return unlikely(clock_is_stopped) ? 0
                                      : MAXIMUM((int64_t)(ticks - thread->record->last_ticks), 0);
}

ALWAYS_INLINE void arrive(struct thread *thread, struct edge *current, int64_t idle_ticks,
                          bool needs_usage)
{
    if (current == thread->frames->edge)
        thread->gap_ticks += idle_ticks;
    checkpoint_pass(thread, current, thread->record->last_ticks + idle_ticks, needs_usage);
}

NOINLINE static void discount_event(struct thread *thread, uintptr_t sp)
{
    struct rec_thread *record = thread->record;

    if (unlikely((int64_t)(record->last_ticks - load_relaxed(&calibration_due_ticks)) >= 0))
        calibration_run(thread, sp);
    if (unlikely(!store_header->costs.calls))
        calibration_share();
    uint64_t now = clock_fenced();
    if (unlikely((int64_t)(now - record->last_ticks) >= clock_us(FAULTING_EVENT_US))) {
        thread->excused_faults += (int64_t)(now - record->last_ticks) / clock_ticks_per_us;
        checkpoint_excuse_waits(thread, now);
        now = clock_fenced();
    }
    thread->is_disturbed = false;
    add_as_owner(&record->overhead_ticks, (int64_t)(now - record->last_ticks));
    store_as_owner(&record->last_ticks, now);
}

/* Where every call is timed, the usual event is alike enough for calibration to account for it. */
ALWAYS_INLINE void depart(struct thread *thread, uintptr_t sp)
{
    if ((thread->is_disturbed || store_header->mode != REC_MODE_TIME) && likely(!clock_is_stopped))
        discount_event(thread, sp);
    threads_release(thread);
}

/* With no thread state or no context, a call still counts for its site. */
NOINLINE static uintptr_t enter_loosely(struct callee *callee, const struct call *call)
{
    bool is_tail_call = engine->route_at(call->return_address);
    struct site *site =
        process_epoch() ? site_at(callee, call->return_address, is_tail_call) : NULL;
    struct rec_site *record = site ? site_record(site) : NULL;

    if (record)
        add_atomically(&record->loose_calls, 1);
    else if (!site || !site->is_unlisted)
        callee_count_loose(callee);
    if (!record || !callee->facts)
        return 0;
    outcome_enter_loose(site, call->arguments);
    return outcome_needs_result(callee->facts)
               ? engine->route(&site->timed_stub, callee->target, call->return_address,
                               (uintptr_t)site + ROUTE_TIMED)
               : 0;
}

/* A tail call shares the return of a timed caller. Under an untimed one it needs a stub of its own.
 */
ALWAYS_INLINE uintptr_t open_frame(struct thread *thread, struct edge *edge, struct edge *caller,
                                   uintptr_t return_address, uint32_t weight)
{
    struct site *site = edge->path->site;
    struct callee *callee = site->callee;
    const struct return_cell *outer =
        unlikely(site->is_tail_call) ? engine->route_at(return_address) : NULL;
    bool shares_stub = outer && (outer->word & ROUTE_TIMED);
    uintptr_t resume = callee->target;

    if (unlikely(outer) && !shares_stub && !(site = site_at(callee, return_address, true)))
        return 0;
    if (likely(!shares_stub) &&
        !(resume = engine->route(&site->timed_stub, callee->target, return_address,
                                 (uintptr_t)site + ROUTE_TIMED)))
        return 0;
    bool is_recursive = unlikely(edge->path->flags & PATH_BELOW_FOLDED) &&
                        !callee_is_leaf(callee) && !(edge->path->flags & PATH_RECURSION) &&
                        frames_hold(thread, callee->function);
    /* A loop of tail calls takes no stack, so it must take no frames either. */
    if (unlikely(shares_stub) && thread->top->shares_stub && thread->top->sp == edge->context->sp &&
        (is_recursive || (edge->path->flags & PATH_RECURSION))) {
        caller = thread->top->caller;
        frames_close(thread);
    }
    struct frame *frame = frames_push(thread, edge, caller, weight);
    if (unlikely(!frame))
        return 0;
    frame->return_address = shares_stub ? outer->return_address : return_address;
    frame->shares_stub = shares_stub;
    frame->is_recursive = is_recursive;
    thread_set_current(thread, edge);
    return resume;
}

/* What the kernel reports at a call's end is its own only if it was asked at the start too. */
ALWAYS_INLINE bool needs_usage_before(const struct thread *thread, const struct edge *edge,
                                      uint64_t ticks)
{
    return unlikely(edge->is_long || !edge->context->count) &&
           (int64_t)(ticks - thread->record->usage_ticks) >=
               clock_us(edge->is_long ? 1 : NEW_CALL_USAGE_US);
}

/* Many callers reach a folded path only once, and a return stub for each would take megabytes. */
ALWAYS_INLINE bool waits_for_second_call(const struct edge *edge, const struct fast_slot *slot)
{
    return slot->path && (edge->path->flags & PATH_FOLDED);
}

ALWAYS_INLINE uintptr_t enter(struct thread *thread, struct callee *callee, const struct call *call,
                              uint64_t ticks)
{
    uintptr_t return_address = call->return_address;
    struct edge *caller = nesting_find_caller(thread, call->sp, return_address);
    struct fast_slot *slot =
        slots_find(&thread->slots, placing_key(caller, callee, return_address), return_address);
    struct edge *edge = thread_edge_of_slot(thread, slot);
    bool was_placed = edge;
    int64_t idle_ticks = idle_ticks_at(thread, ticks);

    if (unlikely(!edge) ||
        (unlikely(edge->path->flags & PATH_FOLDED) && placing_has_earned_path(thread, edge)))
        edge = placing_find(thread, caller, callee, return_address, &slot);
    arrive(thread, caller, idle_ticks, edge && needs_usage_before(thread, edge, ticks));
    if (unlikely(path_key(caller->path) != fast.path))
        thread_set_current(thread, caller);
    if (unlikely(!edge))
        return enter_loosely(callee, call);
    if (caller == thread->frames->edge && likely(edge->is_listed)) {
        if (unlikely(thread->gap_ticks >= clock_us(BOOKED_GAP_US)))
            checkpoint_book_gap(thread, edge);
        thread->gap_ticks = MAXIMUM(thread->gap_ticks, -clock_us(BOOKED_GAP_US));
        thread->latest_outer_call = edge;
    }
    bool is_large = callee->copies && call->arguments[2] >= callee->leaf_below;
    bool may_skip = unlikely((int16_t)edge->context->count > 0) && slot && !is_large &&
                    (slot_context(slot) == edge->context ||
                     ((was_placed || !waits_for_second_call(edge, slot)) &&
                      placing_arm(thread, caller, edge, return_address, slot)));
    uint32_t weight = unlikely(is_large) ? schedule_count_apart(edge)
                                         : schedule_count(thread, edge, may_skip, idle_ticks);
    edge->context->sp = call->sp;
    if (edge->facts)
        outcome_enter(edge, call->arguments);
    if (unlikely(!weight)) {
        uintptr_t resume = load_relaxed(&slot->resume);
        signal_fence();
        if (!slot->path || call->arguments[2] < callee->leaf_below)
            return 0;
        thread_set_current(thread, edge);
        return resume;
    }
    if (weight > 1 && slot)
        slots_note_calls(&thread->slots, slot, weight);
    if (unlikely(!edge->is_listed && callee->definer) ||
        (unlikely(callee->pace == PACE_SELDOM || clock_is_stopped) &&
         !outcome_needs_result(edge->facts)))
        return 0;
    if (unlikely(callee->counts_by_file) && edge->facts)
        file_use_enter(thread, edge, caller);
    return open_frame(thread, edge, caller, return_address, weight);
}

uintptr_t slow_enter(struct callee *callee, const struct call *call)
{
    uint64_t ticks = clock_after();
    struct thread *thread = threads_acquire(call->sp);

    if (unlikely(!thread))
        return enter_loosely(callee, call);
    uintptr_t resume = enter(thread, callee, call, ticks);
    depart(thread, call->sp);
    return resume;
}

ALWAYS_INLINE bool needs_usage_after(const struct thread *thread, int64_t idle_ticks)
{
    const struct frame *frame = thread->top;
    int64_t own_ticks = frames_own_ticks(thread, frame) + idle_ticks;

    return unlikely(own_ticks >= clock_ticks_per_us) &&
           (own_ticks >= clock_us(FRAMES_LONG_US) || frame->edge->is_long || frame->weight > 1 ||
            frame->edge->context->timed_calls % CALLS_PER_USAGE == 0);
}

ALWAYS_INLINE void close_adopted(struct thread *thread, uintptr_t sp)
{
    while (unlikely(!thread->top->weight) && thread->top->sp <= sp)
        frames_close(thread);
}

/* Returns false if the call has no frame. */
ALWAYS_INLINE bool leave_timed(struct thread *thread, uintptr_t sp, uintptr_t return_address,
                               uintptr_t result, uint64_t ticks)
{
    bool has_frame = nesting_find_returning(thread, sp, return_address);
    int64_t idle_ticks = idle_ticks_at(thread, ticks);
    struct edge *current = thread_current(thread);

    /* Only an untimed tail call can still be in progress inside it. */
    if (has_frame && unlikely(current->context->sp != sp))
        current = thread->top->edge;
    arrive(thread, current, idle_ticks, has_frame && needs_usage_after(thread, idle_ticks));
    for (bool more = has_frame; more;) {
        close_adopted(thread, sp);
        const struct frame *frame = thread->top;
        if (unlikely(frame->sp != sp || frame->return_address != return_address))
            break;
        if (outcome_needs_result(frame->edge->facts))
            outcome_leave(thread, frame->edge, result);
        frames_close(thread);
        thread_set_current(thread, frame->caller);
        more = frame->shares_stub;
    }
    return has_frame;
}

/* The edge that the fast path counted a call in. NULL if a tail call or a long jump has left
   another's path. */
ALWAYS_INLINE struct edge *current_edge_of(const struct thread *thread, const struct path *call)
{
    struct edge *edge = thread_current(thread);

    return likely(edge->path->site == call->site->shown_as) ? edge : NULL;
}

static struct edge *edge_of_call(const struct thread *thread, const struct path *call)
{
    struct edge *edge = current_edge_of(thread, call);

    return edge ? edge : thread_edge(thread, call->leads_to);
}

/* `call` is NULL unless its result counts. */
NOINLINE static void leave_untimed(uintptr_t sp, uintptr_t caller_key, const struct path *call,
                                   uintptr_t result)
{
    uint64_t ticks = clock_after();
    struct thread *thread = threads_acquire(sp);
    struct edge *edge = thread && call ? edge_of_call(thread, call) : NULL;

    if (call && !edge && process_epoch())
        outcome_leave_loose(call->site, result);
    if (!thread) {
        fast.path = caller_key;
        return;
    }
    arrive(thread, nesting_find_returning_path(thread, sp), idle_ticks_at(thread, ticks), false);
    if (edge && edge->facts)
        outcome_leave(thread, edge, result);
    close_adopted(thread, sp);
    fast.path = caller_key;
    thread_set_current(thread, thread_current(thread));
    depart(thread, sp);
}

/* A success that observe_result could not judge needs no more than a plain one. */
ALWAYS_INLINE void leave_with_result(uintptr_t sp, const struct path *call, uintptr_t result)
{
    uintptr_t caller_key = path_key(path_above(call));
    struct edge *edge = likely(fast.tick == *tick_word) ? current_edge_of(fast.thread, call) : NULL;

    if (unlikely(!edge || !edge->facts || !outcome_succeed(edge, result))) {
        leave_untimed(sp, caller_key, call, result);
        return;
    }
    fast.path = caller_key;
    store_relaxed(fast.shown, (uint32_t)caller_key);
}

NOINLINE static void leave_with_frame(uintptr_t sp, uintptr_t return_address, struct site *site,
                                      uintptr_t result)
{
    uint64_t ticks = clock_after();
    struct thread *thread = threads_acquire(sp);

    if (unlikely(!thread || !leave_timed(thread, sp, return_address, result, ticks)) && site &&
        process_epoch())
        outcome_leave_loose(site, result);
    if (likely(thread))
        depart(thread, sp);
}

void slow_leave(uintptr_t sp, uintptr_t return_address, uintptr_t word, uintptr_t result)
{
    if (word & ROUTE_TIMED)
        leave_with_frame(sp, return_address, (struct site *)(word - ROUTE_TIMED), result);
    else if (word & ROUTE_NEEDS_RESULT)
        leave_with_result(sp, (const struct path *)(word - ROUTE_NEEDS_RESULT), result);
    else
        leave_untimed(sp, word, NULL, result);
}

uint64_t slow_pause(void)
{
    return store_header ? clock_after() : 0;
}

void slow_resume(uint64_t paused_ticks)
{
    uintptr_t sp = (uintptr_t)__builtin_frame_address(0);

    if (paused_ticks && !process_is_loaded) {
        add_atomically(&store_header->setup_ticks, clock_after() - paused_ticks);
        return;
    }
    struct thread *thread = paused_ticks ? threads_acquire(sp) : NULL;
    if (!thread)
        return;
    arrive(thread, nesting_find_returning_path(thread, sp), idle_ticks_at(thread, paused_ticks),
           false);
    thread->is_disturbed = true;
    depart(thread, sp);
}
