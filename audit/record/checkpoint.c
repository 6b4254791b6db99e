#include "record/checkpoint.h"

#include "record/edge.h"
#include "record/frames.h"
#include "record/schedule.h"
#include "record/usage.h"
#include "store/rate.h"

enum {
    CHECKPOINT_SPACING_US = 100,
    MOST_ADOPTED_CALLERS = 16,
    FAULTS_PER_US = 2, /* at the very most */
};

/* Gives frames to the untimed calls in progress, so that one that lasts is timed after all. */
static void adopt(struct thread *thread, struct edge *edge, int callers)
{
    const struct path *above = path_above(edge->path);

    if (edge == thread->top->edge || edge == thread->frames->edge ||
        edge->context->sp > thread->top->sp)
        return;
    struct edge *caller = above ? thread_edge(thread, above) : thread->top->edge;
    if (callers)
        adopt(thread, caller, callers - 1);
    struct frame *frame = frames_push(thread, edge, caller, 0);
    if (frame)
        frame->calls = edge_calls(edge);
}

static int64_t take(int64_t *left, int64_t most)
{
    int64_t taken = MAXIMUM(MINIMUM(*left, most), 0);

    *left -= taken;
    return taken;
}

/* The innermost calls get what fits in their own time, unless all of it fell within one. */
static void share_out(struct thread *thread, struct usage usage, uint64_t since_ticks)
{
    for (struct frame *frame = thread->top;
         usage.blocked_ticks || usage.preempted_ticks || usage.faults; frame--) {
        if (frame == thread->frames) {
            frames_add_usage(thread, frame->edge, &usage, 1);
            return;
        }
        int64_t own_ticks = frames_own_ticks(thread, frame);
        int64_t ran_ticks = own_ticks - frame->usage.blocked_ticks - frame->usage.preempted_ticks;
        int64_t unseen_ticks = (int64_t)(thread_shown(thread, frame)->began_ticks - since_ticks);
        frame->usage.blocked_ticks += take(&usage.blocked_ticks, ran_ticks);
        frame->usage.preempted_ticks += take(&usage.preempted_ticks, ran_ticks);
        frame->usage.faults +=
            take(&usage.faults, unseen_ticks < clock_us(1)
                                    ? INT64_MAX
                                    : own_ticks * FAULTS_PER_US / clock_ticks_per_us);
    }
}

void checkpoint_take(struct thread *thread, struct edge *current, uint64_t ticks, bool needs_usage)
{
    struct rec_thread *record = thread->record;
    int64_t idle_ticks = (int64_t)(ticks - record->last_ticks);
    uint64_t since_ticks = record->usage_ticks;
    int32_t tick = *tick_word;
    bool is_new_tick = tick != thread->tick;
    bool is_long = idle_ticks >= clock_us(CHECKPOINT_SPACING_US);

    thread->tick = tick;
    thread->is_disturbed = true;
    if (clock_is_stopped)
        return;
    struct usage usage = { 0 };
    needs_usage &= (int64_t)(ticks - since_ticks) >= thread->usage_rest_ticks;
    if (needs_usage || is_new_tick || is_long)
        usage = usage_read(thread, ticks, is_new_tick || is_long);
    /* One block makes all waits since the last reading seem blocked, but a leaf has only faults to
       block for. */
    if (is_long && !usage.faults && current->path->site &&
        callee_is_leaf(current->path->site->callee))
        usage.preempted_ticks += take(&usage.blocked_ticks, INT64_MAX);
    /* Any event after a tick comes here. So a longer spell without one was spent in `current`, as
       was one in which the thread blocked, for all that can be known. */
    bool has_stalled = is_long && (usage.blocked_ticks * 2 > idle_ticks ||
                                   idle_ticks - usage.preempted_ticks > tick_period_ticks);
    if (has_stalled) {
        thread->wait_ticks -= usage.blocked_ticks + usage.preempted_ticks;
        adopt(thread, current, MOST_ADOPTED_CALLERS);
        thread->wait_ticks += usage.blocked_ticks + usage.preempted_ticks;
    }
    store_as_owner(&record->last_ticks, ticks);
    share_out(thread, usage, since_ticks);
    if (current == thread->frames->edge)
        thread->gap_ticks -= usage.blocked_ticks + usage.preempted_ticks;
    if (!has_stalled && current != thread->top->edge) {
        /* Ticks fall where the time goes, which may be a slow path that samples have missed. One
           alone may fall anywhere. */
        if (is_new_tick && current->path->site && current->was_hit_by_tick)
            schedule_burst(thread, current);
        current->was_hit_by_tick |= is_new_tick;
        adopt(thread, current, MOST_ADOPTED_CALLERS);
    }
    thread->next_checkpoint_ticks = ticks + clock_us(CHECKPOINT_SPACING_US);
    if (is_new_tick) {
        thread->tick_ticks = ticks;
        rate_measure_if_due(ticks);
    }
}

void checkpoint_excuse_waits(struct thread *thread, uint64_t ticks)
{
    struct rec_thread *record = thread->record;
    uint64_t since_ticks = record->usage_ticks;
    int64_t unread_ticks =
        MINIMUM((int64_t)(ticks - record->last_ticks), (int64_t)(ticks - since_ticks));

    if (unread_ticks < clock_us(CHECKPOINT_SPACING_US))
        return;
    struct usage usage = usage_read(thread, ticks, true);
    int64_t held_ticks =
        take(&usage.blocked_ticks, unread_ticks) + take(&usage.preempted_ticks, unread_ticks);
    add_as_owner(&record->held_ticks, held_ticks);
    thread->wait_ticks -= held_ticks;
    share_out(thread, usage, since_ticks);
}

void checkpoint_book_gap(struct thread *thread, struct edge *next)
{
    const struct edge *earlier = thread->latest_outer_call;
    rec_offset link = earlier ? store_offset(earlier->context) : 0;

    if (thread->gap_ticks > 0)
        edge_add(edge_tally(thread, next, REC_TALLY_GAP, 0, link), 0, thread->gap_ticks);
    thread->gap_ticks = 0;
}
