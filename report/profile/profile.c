#include "profile/profile.h"

#include "base/text.h"

struct profile *profile_new(enum profile_detail detail)
{
    struct profile *profile = allocate(1, sizeof *profile);
    profile->detail = detail;
    return profile;
}

void profile_free(struct profile *profile)
{
    if (!profile)
        return;
    ARRAY_EACH (context, profile->contexts)
        figures_free(&context->figures);
    ARRAY_EACH (breakdown, profile->breakdowns)
        figures_free(&breakdown->figures);
    void *arrays[] = { profile->runs.items,       profile->processes.items,
                       profile->threads.items,    profile->objects.items,
                       profile->functions.items,  profile->sites.items,
                       profile->contexts.items,   profile->notes.items,
                       profile->breakdowns.items, profile->slow_calls.items,
                       profile->places.items,     profile->sampled_threads.items,
                       profile->samples.items,    profile->callers.items };
    for (size_t i = 0; i < LENGTH_OF(arrays); i++)
        free(arrays[i]);
    struct index_map *maps[] = { &profile->process_map, &profile->thread_map,
                                 &profile->object_map,  &profile->function_map,
                                 &profile->site_map,    &profile->context_map,
                                 &profile->note_map,    &profile->breakdown_map,
                                 &profile->place_map,   &profile->sampled_thread_map,
                                 &profile->sample_map,  &profile->caller_map };
    for (size_t i = 0; i < LENGTH_OF(maps); i++)
        index_map_free(maps[i]);
    index_map_free(&profile->notes_by_name);
    string_pool_free(&profile->strings);
    free(profile);
}

static const char *intern(struct profile *profile, const char *text)
{
    return string_pool_intern(&profile->strings, text ? text : "");
}

void profile_add_run(struct profile *profile, uint32_t index, const struct run *run)
{
    while (profile->runs.count <= index)
        ARRAY_PUSH(profile->runs, (struct run){ .program = intern(profile, "") });
    struct run *sum = &profile->runs.items[index];
    if (!sum->input_count) {
        sum->program = intern(profile, run->program);
        sum->start_unix_ns = run->start_unix_ns;
    }
    sum->wall_ns = saturating_sum(sum->wall_ns, run->wall_ns);
    sum->elapsed_ns = saturating_sum(sum->elapsed_ns, run->elapsed_ns);
    sum->queued_ns = saturating_sum(sum->queued_ns, run->queued_ns);
    sum->cpu_ns = saturating_sum(sum->cpu_ns, run->cpu_ns);
    if (run->peak_bytes > sum->peak_bytes)
        sum->peak_bytes = run->peak_bytes;
    if (run->sampling > sum->sampling)
        sum->sampling = run->sampling;
    sum->sample_count = saturating_sum(sum->sample_count, run->sample_count);
    sum->other_commands += run->other_commands;
    sum->input_count += run->input_count;
    if (!sum->exit_status)
        sum->exit_status = run->exit_status;
}

/* Equal for processes that were recorded in the same way. */
static const char *settings_key(struct profile *profile, const struct process *process)
{
    return string_pool_format(&profile->strings, "%p %p %p %p %d %d %d %d %u",
                              (void *)process->include, (void *)process->exclude,
                              (void *)process->from, (void *)process->planned, process->mode,
                              process->engine, process->clock, process->machine, process->version);
}

static void merge_process(struct process *sum, const struct process *process)
{
    sum->count += process->count;
    sum->flags |= process->flags;
    sum->lost_calls = saturating_sum(sum->lost_calls, process->lost_calls);
    sum->lost_bindings = saturating_sum(sum->lost_bindings, process->lost_bindings);
    sum->cpu_ns = saturating_sum(sum->cpu_ns, process->cpu_ns);
    sum->loading_ns = saturating_sum(sum->loading_ns, process->loading_ns);
    sum->setup_ns = saturating_sum(sum->setup_ns, process->setup_ns);
    if (process->peak_bytes > sum->peak_bytes)
        sum->peak_bytes = process->peak_bytes;
    if (process->clock_step_ps > sum->clock_step_ps)
        sum->clock_step_ps = process->clock_step_ps;
}

uint32_t profile_add_process(struct profile *profile, const struct process *process)
{
    struct process added = *process;
    const char **texts[] = { &added.program, &added.include, &added.exclude, &added.from,
                             &added.planned };
    for (size_t i = 0; i < LENGTH_OF(texts); i++)
        *texts[i] = intern(profile, *texts[i]);

    uint32_t index = profile->processes.count;
    if (profile->detail != DETAIL_THREADS) {
        added.birth = added.pid = 0;
        struct index_key key = { (uintptr_t)added.program, (uintptr_t)settings_key(profile, &added),
                                 added.run };
        index = index_map_intern(&profile->process_map, key, index);
    }
    if (index == profile->processes.count)
        ARRAY_PUSH(profile->processes, added);
    else
        merge_process(&profile->processes.items[index], &added);
    return index;
}

uint32_t profile_add_thread(struct profile *profile, const struct thread *thread)
{
    struct thread added = { .process = thread->process,
                            .tid = thread->tid,
                            .name = intern(profile, thread->name) };
    uint32_t index = profile->threads.count;
    if (profile->detail != DETAIL_THREADS) {
        added.tid = 0;
        index =
            index_map_intern(&profile->thread_map, (struct index_key){ .a = added.process }, index);
    }
    if (index == profile->threads.count)
        ARRAY_PUSH(profile->threads, added);
    struct thread *sum = &profile->threads.items[index];
    if (sum->name != added.name)
        sum->name = intern(profile, "");
    sum->count += thread->count;
    sum->cpu_ns = saturating_sum(sum->cpu_ns, thread->cpu_ns);
    sum->held_ns = saturating_sum(sum->held_ns, thread->held_ns);
    sum->faults = saturating_sum(sum->faults, thread->faults);
    sum->active_ns = saturating_sum(sum->active_ns, thread->active_ns);
    sum->overhead_ns = saturating_sum(sum->overhead_ns, thread->overhead_ns);
    return index;
}

uint32_t profile_add_object(struct profile *profile, const char *path, const char *build_id)
{
    path = intern(profile, path);
    build_id = intern(profile, build_id);
    struct index_key key = { (uintptr_t)path, (uintptr_t)build_id, 0 };
    uint32_t index = index_map_intern(&profile->object_map, key, profile->objects.count);
    if (index == profile->objects.count)
        ARRAY_PUSH(profile->objects, (struct object){ path, intern(profile, text_file_name(path)),
                                                      build_id, intern(profile, ""), false });
    return index;
}

uint32_t profile_merge_object(struct profile *profile, const struct object *object)
{
    uint32_t index = profile_add_object(profile, object->path, object->build_id);
    struct object *sum = &profile->objects.items[index];
    if (!*sum->problem)
        sum->problem = intern(profile, object->problem);
    sum->is_stripped_program |= object->is_stripped_program;
    return index;
}

/* As two static functions of one name are. Another build of the file has other addresses anyway. */
static bool is_namesake(const struct function *function, uint32_t object, uint32_t flags,
                        uint64_t address)
{
    return (function->flags & flags & REC_FUNCTION_PLANNED) && function->object == object &&
           function->address && address && function->address != address;
}

uint32_t profile_add_function(struct profile *profile, const char *mangled, uint32_t object,
                              uint32_t flags, uint64_t address)
{
    mangled = intern(profile, mangled);
    const char *library = profile->objects.items[object].name;
    struct index_key key = { (uintptr_t)mangled, (uintptr_t)library, 0 };
    uint32_t index = index_map_intern(&profile->function_map, key, profile->functions.count);
    if (index < profile->functions.count &&
        is_namesake(&profile->functions.items[index], object, flags, address)) {
        key = (struct index_key){ (uintptr_t)mangled, address, object + 1 };
        index = index_map_intern(&profile->function_map, key, profile->functions.count);
    }
    if (index == profile->functions.count)
        ARRAY_PUSH(profile->functions,
                   (struct function){ mangled, mangled, mangled, library, object, 0, 0 });
    struct function *function = &profile->functions.items[index];
    function->flags |= flags;
    if (!function->address && function->object == object)
        function->address = address;
    return index;
}

struct site_source profile_copy_source(struct profile *profile, const struct site_source *source)
{
    struct site_source copy = *source;
    copy.mangled = copy.name = copy.short_name = intern(profile, source->mangled);
    copy.library = intern(profile, source->library);
    copy.file = intern(profile, source->file);
    return copy;
}

void profile_set_source(struct profile *profile, uint32_t site, const struct site_source *source)
{
    profile->sites.items[site].source = profile_copy_source(profile, source);
}

uint32_t profile_add_site(struct profile *profile, const struct site *site)
{
    bool has_address = site->kind == SITE_CALL;
    struct index_key key = {
        .a = has_address ? site->return_address : index_pair(site->kind, site->tail_caller),
        .b = index_pair(has_address ? site->object : NO_INDEX, site->from_object),
        .c = site->function,
    };
    uint32_t index = index_map_intern(&profile->site_map, key, profile->sites.count);
    if (index == profile->sites.count) {
        ARRAY_PUSH(profile->sites, *site);
        profile->sites.items[index].source = (struct site_source){ 0 };
    }
    if (site->source.mangled && !profile->sites.items[index].source.mangled)
        profile_set_source(profile, index, &site->source);
    return index;
}

static struct index_key context_key(uint32_t thread, uint32_t parent, uint32_t site)
{
    return (struct index_key){ thread, parent, site };
}

uint32_t profile_find_context(const struct profile *profile, uint32_t thread, uint32_t parent,
                              uint32_t site)
{
    return index_map_find(&profile->context_map, context_key(thread, parent, site));
}

uint32_t profile_intern_context(struct profile *profile, struct index_map *known, uint32_t thread,
                                uint32_t parent, uint32_t site)
{
    uint32_t index =
        index_map_intern(known, context_key(thread, parent, site), profile->contexts.count);
    if (index == profile->contexts.count)
        ARRAY_PUSH(profile->contexts,
                   (struct context){ .thread = thread,
                                     .parent = parent,
                                     .site = site,
                                     .function = profile->sites.items[site].function });
    return index;
}

uint32_t profile_add_context(struct profile *profile, uint32_t thread, uint32_t parent,
                             uint32_t site, const struct figures *figures)
{
    if (profile->detail == DETAIL_SITES)
        parent = NO_INDEX;
    uint32_t index = profile_intern_context(profile, &profile->context_map, thread, parent, site);
    figures_add(&profile->contexts.items[index].figures, figures);
    return index;
}

void profile_add_note(struct profile *profile, const struct note *note)
{
    struct note added = *note;
    added.name = added.short_name = intern(profile, note->name);
    added.reason = intern(profile, note->reason);
    struct index_key key = { (uintptr_t)added.name, index_pair(added.kind, added.object),
                             added.kind == REC_NOTE_LAUNCHED && *added.reason };
    uint32_t index = profile->notes.count;
    if (index_map_intern(&profile->note_map, key, index) != index)
        return;
    ARRAY_PUSH(profile->notes, added);
    for (key = index_key_of(added.name);
         index_map_intern(&profile->notes_by_name, key, index) != index;)
        key.c++;
}

/* A path is told by its address, so it must be interned. */
static struct index_key breakdown_key(const struct breakdown *breakdown)
{
    enum breakdown_kind kind = breakdown->kind;
    uint32_t other = kind == BREAKDOWN_GAP || kind == BREAKDOWN_PATH ? breakdown->earlier_site
                                                                     : breakdown->object;
    return (struct index_key){ kind == BREAKDOWN_PATH ? (uintptr_t)breakdown->text
                                                      : breakdown->number,
                               index_pair(breakdown->thread, breakdown->site),
                               (other + 1) * BREAKDOWN_KINDS + kind };
}

uint32_t profile_find_breakdown(const struct profile *profile, const struct breakdown *breakdown)
{
    return index_map_find(&profile->breakdown_map, breakdown_key(breakdown));
}

void profile_add_breakdown(struct profile *profile, const struct breakdown *breakdown)
{
    struct breakdown added = *breakdown;
    added.text = intern(profile, breakdown->text);
    added.figures = (struct figures){ 0 };
    uint32_t index =
        index_map_intern(&profile->breakdown_map, breakdown_key(&added), profile->breakdowns.count);
    if (index == profile->breakdowns.count)
        ARRAY_PUSH(profile->breakdowns, added);
    struct breakdown *sum = &profile->breakdowns.items[index];
    if (!*sum->text)
        sum->text = added.text;
    figures_add(&sum->figures, &breakdown->figures);
}

int slow_call_compare(const void *left, const void *right)
{
    const struct slow_call *a = left, *b = right;
    if (a->duration_ns != b->duration_ns)
        return a->duration_ns > b->duration_ns ? -1 : 1;
    return (a->start_unix_ns > b->start_unix_ns) - (a->start_unix_ns < b->start_unix_ns);
}

static void trim_slow_calls(struct profile *profile)
{
    struct slow_call *calls = profile->slow_calls.items;
    qsort(calls, profile->slow_calls.count, sizeof *calls, slow_call_compare);
    uint32_t *counts = allocate(profile->functions.count, sizeof *counts);
    size_t kept = 0;
    ARRAY_EACH (call, profile->slow_calls)
        if (counts[profile->contexts.items[call->context].function]++ < MERGED_SLOW_CALLS)
            calls[kept++] = *call;
    free(counts);
    profile->slow_calls.count = profile->trimmed_slow_calls = kept;
}

void profile_add_slow_call(struct profile *profile, const struct slow_call *call)
{
    struct slow_call added = *call;
    added.thread_name = intern(profile, call->thread_name);
    if (!(call->flags & SLOW_CALL_WALKED))
        added.caller = NO_INDEX;
    ARRAY_PUSH(profile->slow_calls, added);
    if (profile->detail != DETAIL_THREADS &&
        profile->slow_calls.count > 2 * (profile->trimmed_slow_calls + MERGED_SLOW_CALLS))
        trim_slow_calls(profile);
}
