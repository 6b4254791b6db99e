#include "files/recording_thread.h"

#include "common/call_facts.h"
#include "common/filter.h"
#include "files/recording_file_uses.h"
#include "files/staged_thread.h"

#include <math.h>
#include <string.h>

/* A call this many times the mean is taken to have stalled, not to have made more calls. */
enum { STALL_MEANS = 16 };

struct adder {
    struct parser *parser;
    struct staged_thread staged;
    struct context_times *times;
    uint32_t *indexes; /* of the contexts, in the profile */
    uint32_t thread;
    const char *name;
    bool has_times;
};

/* The histogram holds the weights of samples, which leave out the calls since the latest. */
static void read_latency(struct parser *parser, const struct rec_context *record,
                         const struct duration_scale *scale, bool is_estimate,
                         struct figures *figures)
{
    struct latency *latency = &figures->latency;
    for (size_t i = 0; i < RECORDING_FIRST_BUCKETS; i++) {
        unsigned entry = record->first_buckets[i];
        if (entry)
            parser_add_bucket(parser, latency, scale, entry % (1U << RECORDING_BUCKET_BITS) - 1,
                              1U << ((entry >> RECORDING_BUCKET_BITS) % 32));
    }
    parser_add_rows(parser, latency, scale, record->rows);
    /* Much less means that the recording had no room, and then there are no quantiles. */
    double weight = (double)record->timed_calls + (double)record->skipped_calls;
    if (is_estimate && !parser->profile->keeps_weights &&
        (double)latency_calls(latency) >= 0.6 * weight)
        latency_scale_to(latency, figures->timed_calls);
}

/* Fills in what is known of the calls that returned, and returns how their durations scale. */
static struct duration_scale time_returned_calls(struct adder *adder, uint32_t index,
                                                 struct figures *figures)
{
    struct parser *parser = adder->parser;
    const struct staged_context *context = &adder->staged.contexts.items[index];
    const struct context_sums *sums = &adder->staged.sums[index];
    const struct context_times *times = &adder->times[index];
    double inside_ns = times->inside_ns, weight = sums->timed_calls + sums->skipped_calls;
    double calls = sums->timed_calls + (times->is_estimate ? times->untimed_calls : 0);
    double unfinished_ns = fmax(context->unfinished_ticks, 0) * parser->ns_per_tick;
    double shown_ns = fmax(sums->total_ns - unfinished_ns - weight * inside_ns, 0) * calls / weight;
    double true_ns = unfinished_ns > 0 ? times->total_ns * shown_ns / (shown_ns + unfinished_ns)
                                       : times->total_ns;
    /* Inner calls of a recursion each hold the next, which their total does not. */
    if (sums->flags & REC_CONTEXT_RECURSION)
        true_ns = shown_ns * fmin(adder->times[sums->parent].total_ns /
                                      fmax(adder->staged.sums[sums->parent].total_ns, 1),
                                  1);

    struct duration_scale scale = { inside_ns, STALL_MEANS * shown_ns / calls,
                                    shown_ns > true_ns ? true_ns / shown_ns : 1 };
    figures->timed_calls = saturating_round(calls);
    figures->timed_ns = saturating_round(true_ns);
    figures->min_ns = parser_duration_ns(parser, &scale, (double)context->record.min_ticks);
    figures->max_ns = parser_duration_ns(parser, &scale, (double)context->record.max_ticks);
    if (figures->max_ns > figures->timed_ns)
        figures->max_ns = figures->timed_ns;
    figures_include_mean(figures);
    read_latency(parser, &context->record, &scale, times->is_estimate, figures);
    return scale;
}

/* Keeps the histogram's memory from the last context. */
static struct duration_scale fill_figures(struct adder *adder, uint32_t index,
                                          struct figures *figures)
{
    const struct staged_context *context = &adder->staged.contexts.items[index];
    const struct context_sums *sums = &adder->staged.sums[index];
    const struct context_times *times = &adder->times[index];
    figures->latency.count = 0;
    *figures = (struct figures){
        .calls = saturating_sum(rec_context_calls(context->record.count), 0),
        .bytes = saturating_sum(context->record.bytes, 0),
        .errors = context->errors,
        .flags = site_figures_flags(&context->site) | (times->is_nested ? FIGURES_RECURSIVE : 0) |
                 (context->record.flags & REC_CONTEXT_FOLDED ? FIGURES_FOLDED : 0),
        .latency = figures->latency,
    };
    if (!adder->has_times || sums->timed_calls + sums->unfinished_calls == 0) {
        figures->flags |= figures->calls ? FIGURES_PARTIAL : 0;
        return (struct duration_scale){ .share = 1 };
    }
    figures->unfinished_calls = saturating_round(sums->unfinished_calls);
    figures->self_ns = saturating_round(floor(times->self_ns));
    figures->total_ns = times->is_nested ? 0 : saturating_round(floor(times->total_ns));
    figures->flags |= FIGURES_TIMED | (times->is_estimate         ? FIGURES_ESTIMATED
                                       : times->untimed_calls > 1 ? FIGURES_PARTIAL
                                                                  : 0);
    if (adder->staged.record.flags & REC_THREAD_SPLIT) {
        figures->flags |= FIGURES_SPLIT;
        figures->wait_ns = saturating_round(
            fmin(context->wait_ticks * adder->parser->ns_per_tick, (double)figures->self_ns));
        figures->preempted_ns =
            saturating_round(fmin(sums->preempted_ns, (double)figures->wait_ns));
        figures->faults =
            saturating_round(fmin(context->faults, (double)adder->staged.record.faults));
    }
    return sums->timed_calls > 0 ? time_returned_calls(adder, index, figures)
                                 : (struct duration_scale){ .share = 1 };
}

/* As when two copies of a plugin call each other. The recorder saw two functions, and no
   recursion. */
static bool is_under_namesake(const struct context_sums *sums, uint32_t index)
{
    enum { MOST_ANCESTORS = 256 };
    uint32_t above = sums[index].parent;
    for (int i = 0; above && above != NO_INDEX && i < MOST_ANCESTORS;
         i++, above = sums[above].parent)
        if (sums[above].function == sums[index].function)
            return true;
    return false;
}

static uint32_t site_of(const struct adder *adder, uint32_t context)
{
    return context != NO_INDEX && adder->indexes[context] != NO_INDEX
               ? adder->parser->profile->contexts.items[adder->indexes[context]].site
               : NO_INDEX;
}

static struct breakdown new_breakdown(const struct adder *adder, enum breakdown_kind kind,
                                      uint32_t site)
{
    return (struct breakdown){ .kind = kind,
                               .thread = adder->thread,
                               .site = site,
                               .earlier_site = NO_INDEX,
                               .object = NO_INDEX };
}

static bool is_span(const struct adder *adder, uint32_t context)
{
    uint32_t function = context == NO_INDEX ? NO_INDEX : adder->staged.sums[context].function;
    return function != NO_INDEX &&
           (adder->parser->profile->functions.items[function].flags & REC_FUNCTION_SPAN);
}

static void give_self_time(struct adder *adder, uint32_t context, const struct figures *figures)
{
    if (adder->indexes[context] != NO_INDEX)
        figures_add(&adder->parser->profile->contexts.items[adder->indexes[context]].figures,
                    &(struct figures){ .self_ns = figures->self_ns,
                                       .wait_ns = figures->wait_ns,
                                       .preempted_ns = figures->preempted_ns,
                                       .faults = figures->faults });
}

/* Whether libc made this call to carry out another of its waits, as usleep calls nanosleep. */
static bool is_inner_wait(const struct adder *adder, uint32_t context)
{
    const struct context_sums *sums = adder->staged.sums;
    uint32_t parent = sums[context].parent;
    if (adder->staged.contexts.items[context].site.from_object || !parent || parent == NO_INDEX)
        return false;
    const struct function *functions = adder->parser->profile->functions.items,
                          *inner = &functions[sums[context].function],
                          *outer = &functions[sums[parent].function];
    return inner->object == outer->object && !(inner->flags & REC_FUNCTION_PLANNED) &&
           filter_matches_library("libc", inner->library) &&
           call_facts_of(inner->mangled)->role == ROLE_IDLES &&
           call_facts_of(outer->mangled)->role == ROLE_IDLES;
}

/* Leaves an inner wait only its counts, so that the time is under the name that the program used.
 */
static void lift_inner_wait(struct adder *adder, uint32_t context, struct figures *figures)
{
    uint32_t outer = context;
    while (is_inner_wait(adder, outer))
        outer = adder->staged.sums[outer].parent;
    if (outer == context || !(figures->flags & FIGURES_TIMED))
        return;
    give_self_time(adder, outer, figures);
    figures->latency.count = 0;
    *figures = (struct figures){ .calls = figures->calls,
                                 .errors = figures->errors,
                                 .flags = (figures->flags & FIGURES_FALLIBLE) | FIGURES_PARTIAL,
                                 .latency = figures->latency };
}

/* Only a processor profile has rows for spans. Elsewhere their time and calls are the parent's. */
static void add_span(struct adder *adder, uint32_t context, uint32_t parent,
                     const struct figures *figures)
{
    struct parser *parser = adder->parser;
    struct profile *profile = parser->profile;
    struct rec_function function;
    records_fetch(&parser->records, adder->staged.contexts.items[context].site.function, &function,
                  sizeof function);
    struct breakdown span = new_breakdown(adder, BREAKDOWN_SPAN, site_of(adder, parent));
    span.object = parser_object(parser, function.object);
    span.number = function.address;
    span.text =
        span.number ? "" : profile->functions.items[adder->staged.sums[context].function].mangled;
    span.figures = *figures;
    profile_add_breakdown(profile, &span);
    adder->indexes[context] = adder->indexes[parent];
    give_self_time(adder, parent, figures);
}

static void add_contexts(struct adder *adder)
{
    struct parser *parser = adder->parser;
    const struct staged_thread *staged = &adder->staged;
    struct figures figures = { 0 };
    if (parser->profile->detail != DETAIL_SITES)
        index_map_reserve(&parser->profile->context_map, staged->contexts.count);
    adder->indexes[0] = NO_INDEX;
    for (uint32_t i = 1; i < staged->contexts.count && !parser->records.fault; i++) {
        const struct staged_context *context = &staged->contexts.items[i];
        uint32_t parent = staged->sums[i].parent == NO_INDEX ? 0 : staged->sums[i].parent;
        adder->times[i].is_nested |= parser->has_namesakes && is_under_namesake(staged->sums, i);
        struct duration_scale scale = fill_figures(adder, i, &figures);
        if (is_span(adder, i)) {
            add_span(adder, i, parent, &figures);
            continue;
        }
        lift_inner_wait(adder, i, &figures);
        /* A recursive call's parent need not be what made it. */
        uint32_t caller = context->record.flags & REC_CONTEXT_RECURSION || is_span(adder, parent)
                              ? NO_INDEX
                              : staged->sums[parent].function;
        adder->indexes[i] =
            profile_add_context(parser->profile, adder->thread, adder->indexes[parent],
                                parser_site(parser, &context->site, caller), &figures);
        if (context->record.file_uses) {
            struct breakdown whole = new_breakdown(adder, BREAKDOWN_PATH, site_of(adder, i));
            whole.earlier_site = site_of(adder, parent);
            whole.figures = figures;
            parser_add_file_uses(parser, context->record.file_uses, &whole, staged->costs.inside);
        }
        uint32_t wanted =
            index_map_find(&parser->wanted_offsets, (struct index_key){ .a = context->offset });
        if (wanted != NO_INDEX)
            parser->wanted_contexts.items[wanted] =
                (struct parsed_context){ adder->indexes[i], staged->record.pid, adder->name,
                                         scale };
    }
    figures_free(&figures);
}

/* Gaps were sampled, so they share out the processor time that the program's own code had. */
static double gap_ns_per_tick(const struct adder *adder)
{
    double ticks = 0,
           wait_ns = adder->staged.contexts.items[0].wait_ticks * adder->parser->ns_per_tick;
    ARRAY_EACH (tally, adder->staged.tallies)
        ticks += tally->record.kind == REC_TALLY_GAP ? fmax((double)tally->record.ticks, 0) : 0;
    return ticks > 0 ? fmin(fmax(adder->times[0].self_ns - fmax(wait_ns, 0), 0) / ticks,
                            2 * adder->parser->ns_per_tick)
                     : 0;
}

static void add_tallies(struct adder *adder)
{
    struct parser *parser = adder->parser;
    double gap_ns = adder->has_times ? gap_ns_per_tick(adder) : 0;
    ARRAY_EACH (staged, adder->staged.tallies) {
        const struct rec_tally *tally = &staged->record;
        if (is_span(adder, staged->context))
            continue;
        struct breakdown added =
            new_breakdown(adder, BREAKDOWN_ERROR, site_of(adder, staged->context));
        added.number = tally->number;
        added.figures.calls = saturating_round((double)tally->calls);
        if (tally->kind == REC_TALLY_LOCK) {
            added.kind = BREAKDOWN_LOCK;
            added.object = parser_object(parser, tally->link);
            added.figures.wait_ns = parser_ns(parser, (double)tally->ticks);
            added.figures.flags =
                FIGURES_TIMED | FIGURES_SPLIT |
                (adder->times[staged->context].is_estimate ? FIGURES_ESTIMATED : 0);
        } else if (tally->kind == REC_TALLY_GAP) {
            added.kind = BREAKDOWN_GAP;
            added.earlier_site =
                site_of(adder, staged_thread_find(parser, &adder->staged, tally->link));
            added.figures.self_ns = saturating_round((double)tally->ticks * gap_ns);
            added.figures.flags = FIGURES_TIMED | FIGURES_ESTIMATED;
        }
        if (added.kind == BREAKDOWN_GAP
                ? added.figures.self_ns
                : staged->context && (adder->has_times || added.kind == BREAKDOWN_ERROR))
            profile_add_breakdown(parser->profile, &added);
    }
}

static void add_sizes(struct adder *adder)
{
    struct parser *parser = adder->parser;
    struct rec_sizes sizes;
    struct rec_site site;
    for (struct record_list list = { .next = adder->staged.record.sizes };
         records_step(&parser->records, &list, &sizes, sizeof sizes) &&
         records_fetch(&parser->records, sizes.site, &site, sizeof site);
         list.next = sizes.next) {
        struct breakdown added =
            new_breakdown(adder, BREAKDOWN_SIZE, parser_site(parser, &site, NO_INDEX));
        for (unsigned bucket = 0; bucket < RECORDING_SIZE_BUCKETS; bucket++) {
            added.number = UINT64_C(1) << bucket >> 1;
            added.figures.calls = saturating_sum(sizes.calls[bucket], 0);
            if (added.figures.calls)
                profile_add_breakdown(parser->profile, &added);
        }
    }
}

static void add_running_calls(struct adder *adder)
{
    struct parser *parser = adder->parser;
    const struct rec_thread *record = &adder->staged.record;
    bool is_cut_off = parser->header.end_ticks == parser->header.start_ticks;
    ARRAY_EACH (running, adder->staged.running) {
        if (is_span(adder, running->context))
            continue;
        /* Only the waiting since the kernel was last asked is known, which must be nearly all. */
        bool is_split =
            (record->flags & REC_THREAD_SPLIT) &&
            (double)ticks_between(running->began_ticks, record->usage_ticks) <= running->ticks / 20;
        struct slow_call call = {
            .context = adder->indexes[running->context],
            .pid = record->pid,
            .tid = record->tid,
            .thread_name = adder->name,
            .start_unix_ns = parser_unix_ns(parser, running->began_ticks),
            .duration_ns = parser_ns(parser, running->ticks),
            .wait_ns = parser_ns(parser, fmin(adder->staged.last_wait_ticks, running->ticks)),
            .flags = SLOW_CALL_IN_PROGRESS | (running->is_estimate ? SLOW_CALL_ESTIMATED : 0) |
                     (is_cut_off ? SLOW_CALL_CUT_OFF
                      : is_split ? SLOW_CALL_SPLIT
                                 : 0),
        };
        profile_add_slow_call(parser->profile, &call);
    }
}

/* With the profiler's cost. */
static double cpu_ns_of(const struct adder *adder)
{
    const struct staged_thread *staged = &adder->staged;
    double since_ticks = (double)ticks_between(staged->record.usage_ticks, staged->end_ticks) -
                         staged->last_wait_ticks;
    return staged->record.flags & REC_THREAD_SPLIT
               ? (double)staged->record.cpu_ns + fmax(since_ticks, 0) * adder->parser->ns_per_tick
               : 0;
}

static uint32_t add_thread(struct adder *adder, uint32_t process, double cost_ns)
{
    struct parser *parser = adder->parser;
    const struct rec_thread *record = &adder->staged.record;
    bool is_counted_elsewhere =
        record->tid == record->pid &&
        (record->pid != parser->header.process.pid || parser->recording->follows_exec);
    double overhead_ns =
        fmax((double)record->overhead_ticks - (double)record->held_ticks, 0) * parser->ns_per_tick +
        cost_ns;
    /* The cost is timed by the wall, so what exceeds the thread's processor time was preemption. */
    double excess_ns = cpu_ns_of(adder) > 0 ? fmax(overhead_ns - cpu_ns_of(adder), 0) : 0;
    struct thread thread = {
        .process = process,
        .tid = record->tid,
        .count = saturating_difference(record->thread_count, is_counted_elsewhere),
        .active_ns = saturating_round(ceil(adder->times[0].total_ns)),
        .overhead_ns = saturating_round(overhead_ns - excess_ns),
        .name = adder->name,
        .cpu_ns = saturating_round(fmin(cpu_ns_of(adder) - overhead_ns, adder->times[0].total_ns)),
        .faults = saturating_sum(record->faults, 0),
        .held_ns = saturating_round((double)record->held_ticks * parser->ns_per_tick + excess_ns),
    };
    parser->threads_cpu_ns =
        saturating_sum(parser->threads_cpu_ns, saturating_round(cpu_ns_of(adder)));
    return profile_add_thread(parser->profile, &thread);
}

uint32_t parser_add_thread(struct parser *parser, rec_offset offset, uint32_t process)
{
    struct adder adder = { .parser = parser,
                           .thread = NO_INDEX,
                           .has_times =
                               parser->ns_per_tick > 0 && parser->header.mode != REC_MODE_COUNT };
    staged_thread_read(parser, offset, &adder.staged);
    size_t count = adder.staged.contexts.count;
    if (!parser->records.fault) {
        char name[RECORDING_NAME_BYTES + 1] = "";
        memcpy(name, adder.staged.record.name, RECORDING_NAME_BYTES);
        adder.name = string_pool_intern(&parser->profile->strings, name);
        if (adder.staged.end_ticks)
            parser->end_ticks = later_ticks(parser->end_ticks, adder.staged.end_ticks);
        adder.times = allocate(count, sizeof *adder.times);
        adder.indexes = allocate(count, sizeof *adder.indexes);
        adder.thread =
            add_thread(&adder, process,
                       estimate_times(adder.staged.sums, count, &adder.staged.costs, adder.times));
        add_contexts(&adder);
        if (!parser->records.fault) {
            add_tallies(&adder);
            add_sizes(&adder);
            if (adder.has_times)
                add_running_calls(&adder);
        }
    }
    free(adder.indexes);
    free(adder.times);
    staged_thread_free(&adder.staged);
    return adder.thread;
}
