#include "files/version1_thread.h"
#include "common/filter.h"
#include "files/version1_records.h"
#include "files/version1_settle.h"

#include <string.h>

struct staged_context {
    struct v1_context record;
    rec_offset offset;
    uint32_t running_calls;
    double running_ticks, running_recursive_ticks;
    double extra_nested_ticks; /* of its children, and not yet in nested_ticks */
};

struct stage {
    struct parser *parser;
    ARRAY(struct staged_context) contexts; /* the newest first */
};

static uint32_t place_of(const struct stage *stage, rec_offset offset)
{
    const struct parser *parser = stage->parser;
    size_t slot = offset / sizeof(struct v1_context);
    uint32_t place = slot < parser->places.count ? parser->places.items[slot] : NO_INDEX;
    return place < stage->contexts.count && stage->contexts.items[place].offset == offset
               ? place
               : NO_INDEX;
}

static void stage_contexts(struct stage *stage, rec_offset first)
{
    struct parser *parser = stage->parser;
    struct v1_context record;
    for (struct record_list list = { .next = first };
         records_step(&parser->records, &list, &record, sizeof record); list.next = record.next) {
        while (parser->places.count <= list.offset / sizeof record)
            ARRAY_PUSH(parser->places, NO_INDEX);
        parser->places.items[list.offset / sizeof record] = stage->contexts.count;
        ARRAY_PUSH(stage->contexts,
                   (struct staged_context){ .record = record, .offset = list.offset });
    }
}

static uint64_t calls_not_ended(const struct staged_context *context)
{
    const struct v1_context *record = &context->record;
    uint64_t ended = saturating_sum(record->timed_calls, record->unreturned_calls);
    return saturating_difference(record->calls, saturating_sum(ended, context->running_calls));
}

static const char *name_of(struct stage *stage, const struct staged_context *context)
{
    uint32_t function = parser_function(stage->parser, context->record.function);
    return stage->parser->profile->functions.items[function].mangled;
}

static bool has_exited(struct stage *stage)
{
    ARRAY_EACH (context, stage->contexts)
        if (calls_not_ended(context) && strcmp(name_of(stage, context), "pthread_exit") == 0)
            return true;
    return false;
}

/* Only the innermost call counts, since a vfork child's exec is in its parent's record too. */
static bool is_in_exec(struct stage *stage, const struct v1_thread *thread)
{
    struct v1_frame frame = { 0 };
    if (thread->depth && thread->depth <= RECORDING_MAX_DEPTH)
        records_fetch(&stage->parser->records,
                      thread->frames + (uint64_t)thread->depth * sizeof frame, &frame,
                      sizeof frame);
    uint32_t place = place_of(stage, frame.context);
    return place != NO_INDEX &&
           filter_matches("execl,execl[ep],execv,execv[ep],execvpe,execveat,fexecve",
                          name_of(stage, &stage->contexts.items[place]), NULL);
}

/* Nothing says when a thread ends, but the main one lasts as long as its process image. */
static uint64_t find_end_ticks(struct stage *stage, const struct v1_thread *thread)
{
    const struct parser *parser = stage->parser;
    bool lasts;
    if (parser->recording->now_ns)
        lasts = parser->recording->thread_is_alive(thread->pid, thread->tid);
    else
        lasts = thread->tid == parser->header.process.pid && !has_exited(stage) &&
                !is_in_exec(stage, thread);
    if (!lasts || (thread->flags & V1_THREAD_INTERRUPTS))
        return thread->last_ticks;
    return later_ticks(thread->last_ticks, parser->header.end_ticks);
}

static void close_frames(struct stage *stage, const struct v1_thread *thread, uint64_t end_ticks)
{
    struct records *records = &stage->parser->records;
    if (thread->depth > RECORDING_MAX_DEPTH)
        records_fail(records, "a stack is too deep");
    struct staged_context *outer = NULL;
    struct v1_frame frame;
    for (uint64_t level = 1;
         level <= thread->depth &&
         records_fetch(records, thread->frames + level * sizeof frame, &frame, sizeof frame);
         level++) {
        uint32_t place = place_of(stage, frame.context);
        if (place == NO_INDEX)
            continue; /* newer than the contexts that were read */
        struct staged_context *context = &stage->contexts.items[place];
        if (!calls_not_ended(context) && !(context->record.flags & V1_CONTEXT_SAMPLED))
            continue; /* its return is already counted */
        context->running_calls++;
        double ticks = (double)ticks_between(frame.start_ticks, end_ticks - thread->overhead_ticks);
        if (!(frame.flags & V1_FRAME_TIMED) || ticks <= 0) {
            outer = NULL;
            continue;
        }
        context->running_ticks += ticks;
        if (frame.flags & V1_FRAME_RECURSIVE)
            context->running_recursive_ticks += ticks;
        if (outer)
            outer->extra_nested_ticks += ticks;
        outer = context;
    }
}

/* Noise can make short calls sum to less than nothing, which must not cancel out a long one. */
static void keep_longest_calls(struct stage *stage)
{
    enum { BEYOND_NOISE_NS = 1000 };
    ARRAY_EACH (context, stage->contexts) {
        struct v1_context *record = &context->record;
        if (!record->timed_calls || record->recursive_ticks ||
            (int64_t)record->max_ticks <= record->returned_ticks ||
            parser_ns(stage->parser, (double)record->max_ticks) < BEYOND_NOISE_NS)
            continue;
        uint32_t parent = place_of(stage, record->parent);
        if (parent != NO_INDEX)
            stage->contexts.items[parent].extra_nested_ticks +=
                (double)record->max_ticks - (double)record->returned_ticks;
        record->returned_ticks = (int64_t)record->max_ticks;
    }
}

static bool has_times(const struct parser *parser, const struct staged_context *context)
{
    return parser->ns_per_tick > 0 && (context->record.timed_calls ||
                                       context->record.unreturned_ticks || context->running_ticks);
}

/* One missing call is just an update in progress. */
static bool has_untimed_calls(const struct staged_context *context)
{
    return calls_not_ended(context) > 1;
}

/* Whether the timed calls stand in for others. Calls that were too deep to time need nothing: they
   lie within a timed one. */
static bool is_scaled(const struct parser *parser, const struct staged_context *context)
{
    return context->record.timed_calls &&
           ((context->record.flags & V1_CONTEXT_SAMPLED) ||
            ((parser->header.flags & REC_TIMING_STOPPED) && has_untimed_calls(context)));
}

static struct measured_times measure(struct stage *stage, const struct staged_context *context)
{
    struct parser *parser = stage->parser;
    const struct v1_context *record = &context->record;
    struct measured_times times = {
        .function = parser_function(parser, record->function),
        .recursive = (record->flags & V1_CONTEXT_RECURSION) || record->recursive_ticks ||
                     context->running_recursive_ticks,
    };
    if (!has_times(parser, context))
        return times;
    double scale = 1;
    if (is_scaled(parser, context)) {
        uint64_t unfinished = saturating_sum(record->unreturned_calls, context->running_calls);
        scale =
            (double)saturating_difference(record->calls, unfinished) / (double)record->timed_calls;
    }
    double all = scale * (double)record->returned_ticks + (double)record->unreturned_ticks +
                 context->running_ticks;
    double nested = scale * (double)record->nested_ticks + context->extra_nested_ticks;
    double recursive = scale * (double)record->recursive_ticks + context->running_recursive_ticks;
    times.self_ns = (all - nested) * parser->ns_per_tick;
    if (!(record->flags & V1_CONTEXT_RECURSION))
        times.total_ns = (all - recursive) * parser->ns_per_tick;
    times.timed_ns = (double)record->returned_ticks * parser->ns_per_tick;
    return times;
}

static void read_latency(struct parser *parser, const struct v1_context *record,
                         struct latency *latency)
{
    const struct duration_scale as_recorded = { .share = 1 };
    for (size_t i = 0; i < V1_FIRST_BUCKETS; i++)
        if (record->first_buckets[i])
            parser_add_bucket(parser, latency, &as_recorded, record->first_buckets[i] - 1, 1);
    parser_add_rows(parser, latency, &as_recorded, record->rows);
}

/* Keeps the histogram's memory from the last context. */
static void fill_figures(struct parser *parser, const struct staged_context *context,
                         const struct measured_times *times, struct figures *figures)
{
    const struct v1_context *record = &context->record;
    figures->latency.count = 0;
    *figures = (struct figures){
        .calls = record->calls,
        .total_ns = saturating_round(times->total_ns),
        .self_ns = saturating_round(times->self_ns),
        .unfinished_calls = saturating_sum(record->unreturned_calls, context->running_calls),
        .flags = record->flags & V1_CONTEXT_RECURSION ? FIGURES_RECURSIVE : 0,
        .latency = figures->latency,
    };
    if (!has_times(parser, context)) {
        if (calls_not_ended(context))
            figures->flags |= FIGURES_PARTIAL;
        return;
    }
    figures->flags |= FIGURES_TIMED;
    if (is_scaled(parser, context))
        figures->flags |= FIGURES_ESTIMATED;
    else if (has_untimed_calls(context))
        figures->flags |= FIGURES_PARTIAL;
    if (!record->timed_calls)
        return;
    figures->timed_calls = record->timed_calls;
    figures->timed_ns = saturating_round(times->timed_ns);
    figures->min_ns = parser_ns(parser, (double)record->min_ticks);
    figures->max_ns = parser_ns(parser, (double)record->max_ticks);
    figures_include_mean(figures);
    read_latency(parser, record, &figures->latency);
}

static uint32_t add_site(struct parser *parser, const struct v1_context *record, uint32_t function,
                         uint32_t parent_function)
{
    struct site site = { .kind = SITE_UNKNOWN,
                         .function = function,
                         .object = NO_INDEX,
                         .from_object = parser_object(parser, record->from_object),
                         .tail_caller = NO_INDEX };
    if (record->flags & V1_CONTEXT_FOLDED) {
        site.kind = SITE_FOLDED;
    } else if (record->flags & V1_CONTEXT_TAIL_CALL) {
        site.kind = SITE_TAIL_CALL;
        /* A recursive call's parent need not be what made it. */
        if (!(record->flags & V1_CONTEXT_RECURSION))
            site.tail_caller = parent_function;
    } else if (record->site_object) {
        site.kind = SITE_CALL;
        site.object = parser_object(parser, record->site_object);
        site.return_address = record->return_address;
    }
    return profile_add_site(parser->profile, &site);
}

static void add_contexts(struct stage *stage, uint32_t thread)
{
    struct parser *parser = stage->parser;
    size_t count = stage->contexts.count;
    /* From here on the oldest comes first. */
    struct measured_times *times = allocate(count, sizeof *times);
    for (size_t i = 0; i < count && !parser->records.fault; i++) {
        const struct staged_context *context = &stage->contexts.items[count - 1 - i];
        uint32_t parent = place_of(stage, context->record.parent);
        if (context->record.parent && (parent == NO_INDEX || parent < count - i))
            records_fail(&parser->records, "its call tree has a cycle or a missing parent");
        times[i] = measure(stage, context);
        times[i].parent = parent == NO_INDEX ? NO_INDEX : count - 1 - parent;
    }
    if (!parser->records.fault)
        settle_times(times, count);

    uint32_t *indexes = allocate(count, sizeof *indexes);
    struct figures figures = { 0 };
    if (parser->profile->detail != DETAIL_SITES)
        index_map_reserve(&parser->profile->context_map, count);
    for (size_t i = 0; i < count && !parser->records.fault; i++) {
        const struct staged_context *context = &stage->contexts.items[count - 1 - i];
        uint32_t parent = times[i].parent;
        fill_figures(parser, context, &times[i], &figures);
        uint32_t site = add_site(parser, &context->record, times[i].function,
                                 parent == NO_INDEX ? NO_INDEX : times[parent].function);
        indexes[i] =
            profile_add_context(parser->profile, thread,
                                parent == NO_INDEX ? NO_INDEX : indexes[parent], site, &figures);
    }
    figures_free(&figures);
    free(indexes);
    free(times);
}

uint32_t version1_add_thread(struct parser *parser, rec_offset offset, uint32_t process)
{
    struct stage stage = { .parser = parser };
    struct v1_thread record;
    records_fetch(&parser->records, offset, &record, sizeof record);
    stage_contexts(&stage, record.contexts);
    /* Frames are read after the contexts, so that a call that returns meanwhile is not timed both
       as returned and as running. */
    records_fetch(&parser->records, offset, &record, sizeof record);
    if (!record.last_ticks)
        record.last_ticks = record.first_ticks;
    uint64_t end_ticks = find_end_ticks(&stage, &record);
    if (end_ticks)
        parser->end_ticks = later_ticks(parser->end_ticks, end_ticks);
    if (!(parser->header.flags & REC_TIMING_STOPPED))
        close_frames(&stage, &record, end_ticks);
    keep_longest_calls(&stage);

    struct thread thread = { .process = process, .tid = record.tid };
    if (!(record.flags & V1_THREAD_INTERRUPTS)) {
        bool is_counted_elsewhere =
            record.tid == record.pid &&
            (record.pid != parser->header.process.pid || parser->recording->follows_exec);
        thread.count = saturating_difference(record.thread_count, is_counted_elsewhere);
        thread.overhead_ns = parser_ns(parser, (double)record.overhead_ticks);
        thread.active_ns =
            parser_ns(parser, (double)ticks_between(record.first_ticks, end_ticks) +
                                  (double)record.earlier_ticks - (double)record.overhead_ticks);
    }
    uint32_t index = profile_add_thread(parser->profile, &thread);
    add_contexts(&stage, index);
    ARRAY_FREE(stage.contexts);
    return index;
}
