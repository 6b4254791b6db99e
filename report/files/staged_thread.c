#include "files/staged_thread.h"

#include "common/call_facts.h"
#include "common/filter.h"

#include <math.h>

/* An untimed call that the thread was last seen in has stalled if no event came for two ticks. */
enum { STALL_NS = 20000000 };

uint32_t staged_thread_find(const struct parser *parser, const struct staged_thread *thread,
                            rec_offset offset)
{
    size_t slot = offset / sizeof(struct rec_context);
    uint32_t place = slot < parser->places.count ? parser->places.items[slot] : NO_INDEX;
    return place < thread->contexts.count && thread->contexts.items[place].offset == offset
               ? place
               : NO_INDEX;
}

/* Calibration is a tight loop, in which the processor guesses every jump, and a call's latency can
   hide the stubs. As far as a thread's calls are scattered, each is taken to add a jump that is
   guessed no better than a coin, and to hide nothing. */
static struct call_costs read_costs(const struct parser *parser, const struct rec_thread *thread)
{
    const struct rec_costs *costs = &parser->header.costs;
    double ns = costs->calls ? parser->ns_per_tick / (double)costs->calls : 0;
    double scatter = fmin((double)thread->scattered_samples / ((double)thread->samples + 1), 1);
    double missed_ticks = scatter * fmax((double)costs->missed_ticks, 0);

    return (struct call_costs){
        .inside = (fmax((double)costs->inside_ticks, 0) + missed_ticks) * ns,
        .hidden = fmax((double)costs->hidden_ticks, 0) * ns,
        .outside = fmax((double)costs->outside_ticks, 0) * ns,
        .framed = (fmax((double)costs->framed_ticks, 0) + missed_ticks) * ns,
        .observed = fmax((double)costs->observed_ticks, 0) * ns,
        .leaf = fmax((double)costs->leaf_ticks, 0) * ns,
        .shadowed_share = 1 - scatter,
    };
}

static void read_contexts(struct parser *parser, struct staged_thread *thread)
{
    struct staged_context context = { 0 };
    for (struct record_list list = { .next = thread->record.contexts };
         records_step(&parser->records, &list, &context.record, sizeof context.record);
         list.next = context.record.next) {
        context.offset = list.offset;
        ARRAY_PUSH(thread->contexts, context);
    }
    struct staged_context *contexts = thread->contexts.items;
    size_t count = thread->contexts.count;
    if (!count || contexts[count - 1].record.site || contexts[count - 1].record.parent)
        records_fail(&parser->records, "a call tree has no root");
    for (size_t i = 0; i < count / 2; i++) {
        context = contexts[i];
        contexts[i] = contexts[count - 1 - i];
        contexts[count - 1 - i] = context;
    }
    for (size_t i = 0; i < count; i++) {
        size_t slot = contexts[i].offset / sizeof context.record;
        while (parser->places.count <= slot)
            ARRAY_PUSH(parser->places, NO_INDEX);
        parser->places.items[slot] = i;
        if (i)
            records_fetch(&parser->records, contexts[i].record.site, &contexts[i].site,
                          sizeof context.site);
    }
}

static void add_nested(const struct staged_thread *thread, const struct rec_tally *tally, double ns,
                       struct charge *charge)
{
    const struct call_costs *costs = &thread->costs;
    double calls = fmax((double)tally->calls, 0);
    if (!tally->number) {
        charge->timed_cost_ns += calls * costs->outside;
        return;
    }
    charge->untimed_ns += fmax(ns - calls * costs->inside, 0);
    charge->untimed_cost_ns += calls * (tally->number == 2 ? costs->leaf : costs->framed);
}

static void read_tallies(struct parser *parser, struct staged_thread *thread, uint32_t index)
{
    struct staged_context *context = &thread->contexts.items[index];
    struct rec_tally tally;
    for (struct record_list list = { .next = context->record.tallies };
         records_step(&parser->records, &list, &tally, sizeof tally); list.next = tally.next) {
        if (tally.kind >= REC_TALLY_KINDS) {
            records_fail(&parser->records, "a tally is of no known kind");
        } else if (tally.kind == REC_TALLY_UNFINISHED) {
            thread->sums[index].unfinished_calls += fmax((double)tally.calls, 0);
            context->unfinished_ticks += (double)tally.ticks;
        } else if (tally.kind == REC_TALLY_USAGE) {
            context->wait_ticks += (double)tally.ticks;
            thread->sums[index].preempted_ns +=
                tally.number ? (double)tally.ticks * parser->ns_per_tick : 0;
            context->faults += (double)tally.calls;
        } else if (tally.kind == REC_TALLY_NESTED) {
            add_nested(thread, &tally, (double)tally.ticks * parser->ns_per_tick,
                       &thread->sums[index].nested);
        } else {
            if (tally.kind == REC_TALLY_ERROR)
                context->errors = saturating_sum(context->errors, tally.calls);
            ARRAY_PUSH(thread->tallies, (struct staged_tally){ index, tally });
        }
    }
}

static void read_sums(struct parser *parser, struct staged_thread *thread)
{
    double ns = parser->ns_per_tick;
    thread->sums = allocate(thread->contexts.count, sizeof *thread->sums);
    for (uint32_t i = 0; i < thread->contexts.count && !parser->records.fault; i++) {
        const struct staged_context *context = &thread->contexts.items[i];
        const struct rec_context *record = &context->record;
        uint32_t parent = staged_thread_find(parser, thread, record->parent);
        if (record->parent && parent >= i)
            records_fail(&parser->records, "its call tree has a cycle or a missing parent");
        thread->sums[i] = (struct context_sums){
            .parent = parent,
            .function = i ? parser_function(parser, context->site.function) : NO_INDEX,
            .flags = record->flags,
            .is_leaf = context->site.flags & REC_SITE_LEAF,
            .is_observed = context->site.flags & (REC_SITE_SIZED | REC_SITE_FALLIBLE),
            .calls = (double)rec_context_calls(record->count),
            .timed_calls = (double)record->timed_calls,
            .skipped_calls = (double)record->skipped_calls,
            .own_ns = (double)record->own_ticks * ns,
            .skipped_ns = (double)record->skipped_ticks * ns,
            .total_ns = (double)record->total_ticks * ns,
        };
        read_tallies(parser, thread, i);
    }
}

static uint32_t shown_context(const struct staged_thread *thread)
{
    for (uint32_t i = 1; thread->record.path && i < thread->contexts.count; i++)
        if (thread->contexts.items[i].record.path == thread->record.path)
            return i;
    return 0;
}

static const char *name_of(const struct parser *parser, const struct staged_thread *thread,
                           uint32_t context)
{
    return context ? parser->profile->functions.items[thread->sums[context].function].mangled : "";
}

/* Nothing says when a thread ends. One that was left in a call lasted as long as its process,
   unless the call was what ended it. */
static bool has_lasted(const struct parser *parser, const struct staged_thread *thread,
                       uint32_t shown)
{
    const struct rec_thread *record = &thread->record;
    if (parser->recording->now_ns)
        return parser->recording->thread_is_alive(record->pid, record->tid);
    if (parser->header.usage_ticks && (parser->header.flags & REC_EXITED) &&
        !(record->flags & REC_THREAD_LASTED))
        return false;
    for (uint32_t i = shown; i && i != NO_INDEX; i = thread->sums[i].parent)
        if (filter_words_match("pthread_exit thrd_exit _Unwind_* __pthread_unwind* ",
                               name_of(parser, thread, i)))
            return false;
    /* Only the innermost counts, since a vfork child's exec is in its parent's record too. */
    return (shown || record->tid == parser->header.process.pid ||
            (record->flags & REC_THREAD_LASTED)) &&
           !filter_words_match("exec[lv]* fexecve ", name_of(parser, thread, shown));
}

static bool is_within(const struct staged_thread *thread, uint32_t context, uint32_t outer)
{
    while (context != NO_INDEX && context > outer)
        context = thread->sums[context].parent;
    return context == outer;
}

/* `own_ticks` have passed on the unclaimed clock since it began, which is also true of its callers.
 */
static void add_running(const struct parser *parser, struct staged_thread *thread,
                        struct running_call call, double own_ticks)
{
    struct context_sums *sums = &thread->sums[call.context];
    if (sums->timed_calls + sums->unfinished_calls >= sums->calls || call.ticks < 0)
        return; /* its return is already counted */
    double own_ns = fmax(own_ticks, 0) * parser->ns_per_tick;
    uint32_t outer =
        thread->running.count ? thread->running.items[thread->running.count - 1].context : 0;
    thread->sums[outer].own_ns -= own_ns;
    sums->own_ns += own_ns;
    sums->total_ns += call.ticks * parser->ns_per_tick;
    sums->unfinished_calls++;
    thread->contexts.items[call.context].unfinished_ticks += call.ticks;
    ARRAY_PUSH(thread->running, call);
}

static void add_stalled(const struct parser *parser, struct staged_thread *thread, uint32_t shown)
{
    double ticks = (double)ticks_between(thread->record.last_ticks, thread->end_ticks);
    uint32_t innermost =
        thread->running.count ? thread->running.items[thread->running.count - 1].context : 0;
    ARRAY(uint32_t) path = { 0 };
    for (uint32_t i = shown;
         i && i != NO_INDEX && i != innermost && ticks * parser->ns_per_tick > STALL_NS;
         i = thread->sums[i].parent)
        ARRAY_PUSH(path, i);
    for (size_t i = path.count; i-- > 0;)
        add_running(parser, thread,
                    (struct running_call){ path.items[i], thread->record.last_ticks, ticks, true },
                    ticks);
    ARRAY_FREE(path);
}

static void read_frames(struct parser *parser, struct staged_thread *thread, uint32_t shown)
{
    const struct rec_thread *record = &thread->record;
    uint64_t now_ticks = thread->end_ticks - record->overhead_ticks;
    struct rec_frame frame;
    if (record->depth > RECORDING_MAX_DEPTH)
        records_fail(&parser->records, "a stack is too deep");
    for (uint64_t level = 1; level <= record->depth &&
                             records_fetch(&parser->records, record->frames + level * sizeof frame,
                                           &frame, sizeof frame);
         level++) {
        uint32_t context = staged_thread_find(parser, thread, frame.context);
        bool is_adopted = frame.flags & REC_FRAME_ADOPTED;
        if (context != NO_INDEX && context && (!is_adopted || is_within(thread, shown, context)))
            add_running(
                parser, thread,
                (struct running_call){ context, frame.began_ticks,
                                       (double)ticks_between(frame.start_ticks, now_ticks),
                                       is_adopted },
                (double)ticks_between(frame.start_unclaimed, now_ticks - record->claimed_ticks));
    }
    add_stalled(parser, thread, shown);
}

/* Unless the process could ask the kernel as it exited, only the function's name can tell. */
static double last_wait_ticks(const struct parser *parser, const struct staged_thread *thread,
                              uint32_t shown)
{
    const struct rec_thread *record = &thread->record;
    double ticks = (double)ticks_between(record->last_ticks, thread->end_ticks);
    if (record->flags & REC_THREAD_LASTED && record->last_cpu_ns >= record->cpu_ns &&
        parser->ns_per_tick > 0) {
        double ran_ticks = (double)(record->last_cpu_ns - record->cpu_ns) / parser->ns_per_tick;
        double asked_ticks = (double)ticks_between(record->usage_ticks, parser->header.usage_ticks);
        /* A thread that was waiting when the process began to exit went on waiting. */
        if (ran_ticks < asked_ticks / 2)
            asked_ticks += (double)ticks_between(parser->header.usage_ticks, thread->end_ticks);
        return fmax(fmin(asked_ticks - ran_ticks, ticks), 0);
    }
    const struct call_facts *facts = call_facts_of(name_of(parser, thread, shown));
    return facts->names && facts->size_kind != REC_SIZE_ALLOCATED &&
                   facts->size_kind != REC_SIZE_COPIED
               ? ticks
               : 0;
}

void staged_thread_read(struct parser *parser, rec_offset offset, struct staged_thread *thread)
{
    struct rec_thread *record = &thread->record;
    *thread = (struct staged_thread){ 0 };
    records_fetch(&parser->records, offset, record, sizeof *record);
    thread->costs = read_costs(parser, record);
    read_contexts(parser, thread);
    read_sums(parser, thread);
    /* Frames are read after the contexts, so that a call that returns meanwhile is not timed both
       as returned and as running. */
    if (!records_fetch(&parser->records, offset, record, sizeof *record))
        return;
    uint32_t shown = shown_context(thread);
    thread->end_ticks = has_lasted(parser, thread, shown)
                            ? later_ticks(record->last_ticks, parser->header.end_ticks)
                            : record->last_ticks;

    double ticks = (double)ticks_between(record->first_ticks, thread->end_ticks) +
                   (double)record->earlier_ticks - (double)record->overhead_ticks;
    thread->sums[0].own_ns = record->first_ticks ? ticks * parser->ns_per_tick : 0;
    for (size_t i = 1; i < thread->contexts.count; i++)
        thread->sums[0].own_ns -= thread->sums[i].own_ns;
    if (!(parser->header.flags & REC_TIMING_STOPPED))
        read_frames(parser, thread, shown);
    thread->last_wait_ticks = last_wait_ticks(parser, thread, shown);
    uint32_t innermost =
        thread->running.count ? thread->running.items[thread->running.count - 1].context : 0;
    thread->contexts.items[innermost].wait_ticks += thread->last_wait_ticks;
}

void staged_thread_free(struct staged_thread *thread)
{
    ARRAY_FREE(thread->contexts);
    ARRAY_FREE(thread->tallies);
    ARRAY_FREE(thread->running);
    free(thread->sums);
}
