/* Adding one profile to another, and subtracting it. */
#include "base/clock.h"
#include "profile/profile.h"
#include "profile/samples.h"

/* For each item of the other profile, its index in this one. */
struct translation {
    uint32_t *objects, *functions, *sites, *processes, *threads, *contexts;
};

static uint32_t translate(const uint32_t *indexes, uint32_t index)
{
    return index == NO_INDEX ? NO_INDEX : indexes[index];
}

/* Adds the other profile's objects, functions and sites. */
static struct translation begin_translation(struct profile *profile, const struct profile *other)
{
    struct translation to = {
        .objects = allocate(other->objects.count, sizeof(uint32_t)),
        .functions = allocate(other->functions.count, sizeof(uint32_t)),
        .sites = allocate(other->sites.count, sizeof(uint32_t)),
        .processes = allocate(other->processes.count, sizeof(uint32_t)),
        .threads = allocate(other->threads.count, sizeof(uint32_t)),
        .contexts = allocate(other->contexts.count, sizeof(uint32_t)),
    };
    for (size_t i = 0; i < other->objects.count; i++)
        to.objects[i] = profile_merge_object(profile, &other->objects.items[i]);
    for (size_t i = 0; i < other->functions.count; i++) {
        const struct function *function = &other->functions.items[i];
        to.functions[i] =
            profile_add_function(profile, function->mangled, to.objects[function->object],
                                 function->flags, function->address);
    }
    for (size_t i = 0; i < other->sites.count; i++) {
        struct site site = other->sites.items[i];
        site.function = to.functions[site.function];
        site.tail_caller = translate(to.functions, site.tail_caller);
        site.object = translate(to.objects, site.object);
        site.from_object = translate(to.objects, site.from_object);
        to.sites[i] = profile_add_site(profile, &site);
    }
    return to;
}

static void free_translation(struct translation *to)
{
    free(to->objects);
    free(to->functions);
    free(to->sites);
    free(to->processes);
    free(to->threads);
    free(to->contexts);
}

static struct breakdown translate_breakdown(struct profile *profile, const struct translation *to,
                                            struct breakdown breakdown)
{
    breakdown.thread = to->threads[breakdown.thread];
    breakdown.site = translate(to->sites, breakdown.site);
    breakdown.earlier_site = translate(to->sites, breakdown.earlier_site);
    breakdown.object = translate(to->objects, breakdown.object);
    breakdown.text = string_pool_intern(&profile->strings, breakdown.text);
    return breakdown;
}

void profile_merge(struct profile *profile, const struct profile *other, uint32_t first_run)
{
    struct translation to = begin_translation(profile, other);
    for (size_t i = 0; i < other->runs.count; i++)
        profile_add_run(profile, first_run + i, &other->runs.items[i]);
    for (size_t i = 0; i < other->processes.count; i++) {
        struct process process = other->processes.items[i];
        process.run += first_run;
        to.processes[i] = profile_add_process(profile, &process);
    }
    for (size_t i = 0; i < other->threads.count; i++) {
        struct thread thread = other->threads.items[i];
        thread.process = to.processes[thread.process];
        to.threads[i] = profile_add_thread(profile, &thread);
    }
    for (size_t i = 0; i < other->contexts.count; i++) {
        const struct context *context = &other->contexts.items[i];
        to.contexts[i] = profile_add_context(profile, to.threads[context->thread],
                                             translate(to.contexts, context->parent),
                                             to.sites[context->site], &context->figures);
    }
    ARRAY_EACH (original, other->breakdowns) {
        struct breakdown breakdown = translate_breakdown(profile, &to, *original);
        profile_add_breakdown(profile, &breakdown);
    }
    samples_merge(profile, other, first_run, to.objects);
    uint32_t *callers = samples_merge_callers(profile, other, to.objects, to.contexts);
    ARRAY_EACH (original, other->slow_calls) {
        struct slow_call call = *original;
        call.context = to.contexts[call.context];
        call.caller = translate(callers, call.caller);
        profile_add_slow_call(profile, &call);
    }
    for (size_t i = 0; i < other->notes.count; i++) {
        struct note note = other->notes.items[i];
        note.object = translate(to.objects, note.object);
        profile_add_note(profile, &note);
    }
    free(callers);
    free_translation(&to);
}

static struct index_key process_key(const struct process *process)
{
    return (struct index_key){ process->start_unix_ns, process->birth, process->pid };
}

static void subtract_processes(struct profile *profile, const struct profile *earlier,
                               struct translation *to)
{
    struct index_map processes = { 0 };
    for (size_t i = 0; i < profile->processes.count; i++)
        index_map_intern(&processes, process_key(&profile->processes.items[i]), i);
    for (size_t i = 0; i < earlier->processes.count; i++) {
        const struct process *before = &earlier->processes.items[i];
        to->processes[i] = index_map_find(&processes, process_key(before));
        if (to->processes[i] == NO_INDEX)
            continue;
        struct process *now = &profile->processes.items[to->processes[i]];
        now->lost_calls = saturating_difference(now->lost_calls, before->lost_calls);
        now->cpu_ns = saturating_difference(now->cpu_ns, before->cpu_ns);
        now->loading_ns = saturating_difference(now->loading_ns, before->loading_ns);
        now->setup_ns = saturating_difference(now->setup_ns, before->setup_ns);
    }
    index_map_free(&processes);
}

/* A thread's record passes to a later thread, so records match by their place in the process. */
static void subtract_threads(struct profile *profile, const struct profile *earlier,
                             struct translation *to)
{
    struct index_map threads = { 0 };
    uint32_t *places = allocate(profile->processes.count, sizeof *places);
    for (size_t i = 0; i < profile->threads.count; i++) {
        uint32_t process = profile->threads.items[i].process;
        index_map_intern(&threads, (struct index_key){ process, places[process]++, 0 }, i);
    }
    free(places);
    places = allocate(earlier->processes.count, sizeof *places);
    for (size_t i = 0; i < earlier->threads.count; i++) {
        const struct thread *before = &earlier->threads.items[i];
        struct index_key key = { to->processes[before->process], places[before->process]++, 0 };
        to->threads[i] = index_map_find(&threads, key);
        if (to->threads[i] == NO_INDEX)
            continue;
        struct thread *now = &profile->threads.items[to->threads[i]];
        now->active_ns = saturating_difference(now->active_ns, before->active_ns);
        now->overhead_ns = saturating_difference(now->overhead_ns, before->overhead_ns);
        now->cpu_ns = saturating_difference(now->cpu_ns, before->cpu_ns);
        now->held_ns = saturating_difference(now->held_ns, before->held_ns);
        now->faults = saturating_difference(now->faults, before->faults);
    }
    free(places);
    index_map_free(&threads);
}

static void subtract_breakdowns(struct profile *profile, const struct profile *earlier,
                                const struct translation *to)
{
    ARRAY_EACH (original, earlier->breakdowns) {
        struct breakdown before = translate_breakdown(profile, to, *original);
        uint32_t index = profile_find_breakdown(profile, &before);
        if (index == NO_INDEX)
            continue;
        struct figures *now = &profile->breakdowns.items[index].figures;
        if (before.kind == BREAKDOWN_GAP)
            now->self_ns = saturating_difference(now->self_ns, before.figures.self_ns);
        else
            figures_subtract(now, &before.figures);
    }
}

/* A context's calls follow each other, so one is old if it lies before the last end that was known.
   Moments shift a little between readings, as the clock's rate is known better: hence the middle of
   the call, and a margin for short ones. */
static void subtract_slow_calls(struct profile *profile, const struct profile *earlier,
                                const struct translation *to)
{
    uint64_t *known_until = allocate(profile->contexts.count, sizeof *known_until);
    ARRAY_EACH (call, earlier->slow_calls) {
        uint32_t context = to->contexts[call->context];
        uint64_t end = saturating_sum(call->start_unix_ns, call->duration_ns + NS_PER_MS);
        if (context != NO_INDEX && !(call->flags & SLOW_CALL_IN_PROGRESS) &&
            end > known_until[context])
            known_until[context] = end;
    }
    size_t kept = 0;
    ARRAY_EACH (call, profile->slow_calls)
        if ((call->flags & SLOW_CALL_IN_PROGRESS) ||
            saturating_sum(call->start_unix_ns, call->duration_ns / 2) > known_until[call->context])
            profile->slow_calls.items[kept++] = *call;
    profile->slow_calls.count = kept;
    free(known_until);
}

/* What the launcher learned is of a command that has ended, and so of no interval since. */
static void forget_launches(struct profile *profile)
{
    ARRAY_EACH (run, profile->runs) {
        run->elapsed_ns = run->queued_ns = run->cpu_ns = run->sample_count = 0;
        run->sampling = SAMPLING_NONE;
    }
    ARRAY_EACH (sample, profile->samples)
        sample->cpu_ns = 0;
}

void profile_subtract(struct profile *profile, const struct profile *earlier)
{
    struct translation to = begin_translation(profile, earlier);
    for (size_t i = 0; i < profile->runs.count && i < earlier->runs.count; i++)
        profile->runs.items[i].wall_ns =
            saturating_difference(profile->runs.items[i].wall_ns, earlier->runs.items[i].wall_ns);
    forget_launches(profile);
    subtract_processes(profile, earlier, &to);
    subtract_threads(profile, earlier, &to);
    for (size_t i = 0; i < earlier->contexts.count; i++) {
        const struct context *before = &earlier->contexts.items[i];
        uint32_t parent = translate(to.contexts, before->parent);
        bool parent_is_gone = parent == NO_INDEX && before->parent != NO_INDEX;
        to.contexts[i] = parent_is_gone ? NO_INDEX
                                        : profile_find_context(profile, to.threads[before->thread],
                                                               parent, to.sites[before->site]);
        if (to.contexts[i] != NO_INDEX)
            figures_subtract(&profile->contexts.items[to.contexts[i]].figures, &before->figures);
    }
    subtract_breakdowns(profile, earlier, &to);
    subtract_slow_calls(profile, earlier, &to);
    samples_subtract_callers(profile, earlier, to.objects, to.contexts);
    free_translation(&to);
}
