#include "cpu/stacks.h"

#include "base/text.h"
#include "profile/samples.h"

#include <string.h>

/* Where a walk down one stack has got to. */
struct position {
    uint32_t thread, node;
    uint32_t owner;            /* as in struct sighting */
    const struct place *place; /* in the node's function; NULL if not known */
};

struct walk {
    struct builder *builder;
    const struct profile *source;
    struct index_map entries;     /* from a library and an address to the function counted there */
    struct index_map first_sites; /* from an object and a return address */
    uint32_t *next_sites;         /* with the same */
    struct index_map tail_sites;  /* from the function that jumped and the one that it reached */
    struct index_map contexts;    /* from a process and a site to one of their contexts */
    struct index_map appeared;    /* nodes */
};

static struct index_key code_key(const char *library, uint64_t address)
{
    /* ARM's Thumb bit is in some addresses and not in others. */
    return (struct index_key){ (uintptr_t)library, address | 1, 0 };
}

static struct index_key return_key(uint32_t object, uint64_t return_address)
{
    return (struct index_key){ return_address | 1, object, 0 };
}

static void index_source(struct walk *walk)
{
    const struct profile *source = walk->source;
    for (uint32_t i = 0; i < source->functions.count; i++) {
        const struct function *function = &source->functions.items[i];
        if (function->address && !(function->flags & REC_FUNCTION_SPAN))
            index_map_intern(&walk->entries, code_key(function->library, function->address), i);
    }
    walk->next_sites = allocate(source->sites.count, sizeof *walk->next_sites);
    for (uint32_t i = 0; i < source->sites.count; i++) {
        const struct site *site = &source->sites.items[i];
        walk->next_sites[i] = NO_INDEX;
        if (site->kind == SITE_TAIL_CALL)
            index_map_intern(&walk->tail_sites,
                             (struct index_key){ site->tail_caller, site->function, 0 }, i);
        if (site->kind != SITE_CALL)
            continue;
        uint32_t first =
            index_map_intern(&walk->first_sites, return_key(site->object, site->return_address), i);
        if (first != i) {
            walk->next_sites[i] = walk->next_sites[first];
            walk->next_sites[first] = i;
        }
    }
    for (uint32_t i = 0; i < source->contexts.count; i++) {
        const struct context *context = &source->contexts.items[i];
        uint32_t process = source->threads.items[context->thread].process;
        index_map_intern(&walk->contexts, (struct index_key){ process, context->site, 0 }, i);
    }
}

static struct index_key process_key(uint32_t run, uint32_t pid, uint64_t start_unix_ns,
                                    const char *program)
{
    return (struct index_key){ start_unix_ns ? start_unix_ns : (uintptr_t)program, pid, run };
}

/* For each sampled thread, its index among the threads. Those that were not recorded are added. */
static uint32_t *match_threads(struct profile *profile, const struct profile *source)
{
    struct index_map processes = { 0 }, threads = { 0 };
    for (uint32_t i = 0; i < profile->processes.count; i++) {
        const struct process *process = &profile->processes.items[i];
        uint64_t start_unix_ns = process->pid ? process->start_unix_ns : 0;
        index_map_intern(&processes,
                         process_key(process->run, process->pid, start_unix_ns, process->program),
                         i);
    }
    for (uint32_t i = 0; i < profile->threads.count; i++) {
        const struct thread *thread = &profile->threads.items[i];
        index_map_intern(&threads, (struct index_key){ thread->process, thread->tid, 0 }, i);
    }
    uint32_t *indexes = allocate(source->sampled_threads.count, sizeof *indexes);
    for (size_t i = 0; i < source->sampled_threads.count; i++) {
        const struct sampled_thread *seen = &source->sampled_threads.items[i];
        struct index_key key =
            process_key(seen->run, seen->pid, seen->start_unix_ns, seen->program);
        uint32_t process = index_map_intern(&processes, key, profile->processes.count);
        if (process == profile->processes.count)
            ARRAY_PUSH(profile->processes, (struct process){ .run = seen->run,
                                                             .pid = seen->pid,
                                                             .program = seen->program,
                                                             .include = "",
                                                             .exclude = "",
                                                             .from = "",
                                                             .planned = "",
                                                             .mode = REC_MODE_SAMPLE });
        key = (struct index_key){ process, seen->tid, 0 };
        indexes[i] = index_map_intern(&threads, key, profile->threads.count);
        if (indexes[i] == profile->threads.count)
            ARRAY_PUSH(profile->threads,
                       (struct thread){ .process = process, .tid = seen->tid, .name = seen->name });
    }
    index_map_free(&processes);
    index_map_free(&threads);
    return indexes;
}

/* The recorder may have folded the path, or have given the thread's record to a later thread. */
static uint32_t find_context(const struct walk *walk, const struct position *at, uint32_t site)
{
    for (uint32_t parent = at->owner;; parent = walk->source->contexts.items[parent].parent) {
        uint32_t context = profile_find_context(walk->source, at->thread, parent, site);
        if (context != NO_INDEX)
            return context;
        if (parent == NO_INDEX)
            break;
    }
    uint32_t process = walk->builder->profile->threads.items[at->thread].process;
    return index_map_find(&walk->contexts, (struct index_key){ process, site, 0 });
}

static struct index_key caller_key(uint32_t thread, uint32_t owner, uint32_t function)
{
    return (struct index_key){ thread, owner, function };
}

static void note_caller(struct builder *builder, const struct position *at)
{
    uint32_t function = builder->profile->contexts.items[at->node].function;
    uint32_t index = index_map_intern(
        &builder->callers, caller_key(at->thread, at->owner, function), builder->only_nodes.count);
    if (index == builder->only_nodes.count)
        ARRAY_PUSH(builder->only_nodes, at->node);
    else if (builder->only_nodes.items[index] != at->node)
        builder->only_nodes.items[index] = NO_INDEX;
}

static void enter_counted(struct walk *walk, struct position *at, uint32_t site)
{
    struct builder *builder = walk->builder;
    uint32_t index = find_context(walk, at, site);
    at->node = builder_node(builder, at->thread, at->node, site);
    at->place = NULL;
    if (index != NO_INDEX) {
        const struct context *context = &walk->source->contexts.items[index];
        size_t count = builder->appearances.count;
        if (context->thread == at->thread &&
            index_map_intern(&walk->appeared, (struct index_key){ .a = at->node }, count) == count)
            ARRAY_PUSH(builder->appearances, (struct appearance){ index, at->node });
        if (context->figures.flags & FIGURES_TIMED)
            at->owner = index;
    }
    note_caller(builder, at);
}

/* Since glibc 2.41, read, write, poll and the like make their system calls in shared helpers, which
   would get all of the kernel's time. Without debug files, those are among the unnamed code. */
static bool is_libc_helper(const struct function *caller, const struct function *function)
{
    return function->library == caller->library && text_starts_with(function->library, "libc.so") &&
           (text_starts_with(function->mangled, function->library) ||
            strstr(function->mangled, "syscall_cancel"));
}

/* A function that calls itself gets one node, or a sort would fill the screen with its depth. */
static bool shares_node(const struct profile *profile, uint32_t node, uint32_t function)
{
    uint32_t caller = profile->contexts.items[node].function;
    return caller == function ||
           is_libc_helper(&profile->functions.items[caller], &profile->functions.items[function]);
}

static void enter_sampled(struct walk *walk, struct position *at, uint32_t function)
{
    if (at->node != NO_INDEX && shares_node(walk->builder->profile, at->node, function))
        return;
    at->node = builder_sampled_node(walk->builder, at->thread, at->node, at->place, function);
    note_caller(walk->builder, at);
}

/* Several names may lead to one piece of code, as memcpy and memmove do. */
static bool is_same_code(const struct profile *profile, uint32_t left, uint32_t right)
{
    const struct function *a = &profile->functions.items[left];
    const struct function *b = &profile->functions.items[right];
    return a == b || (a->library == b->library && a->address && a->address == b->address);
}

/* Steps into the place's function, by way of the counted call at this position if that is what led
   there. Only then does an alias or an IFUNC's variant go by the counted name: libc's own uses of
   strcmp are not counted, and their time must not stand beside a count that lacks them. */
static void enter(struct walk *walk, struct position *at, const struct place *place)
{
    const struct profile *profile = walk->builder->profile;
    uint32_t named = builder_function(walk->builder, &place->source, place->object);
    uint32_t function =
        index_map_find(&walk->entries, code_key(place->source.library, place->entry));
    if (function == NO_INDEX)
        function = named;
    const char *library = profile->functions.items[function].library;
    uint32_t site = NO_INDEX, into_library = NO_INDEX;
    if (at->place && at->place->kind == PLACE_CODE)
        site = index_map_find(&walk->first_sites,
                              return_key(at->place->object, at->place->address + 1));
    for (; site != NO_INDEX; site = walk->next_sites[site]) {
        uint32_t callee = profile->sites.items[site].function;
        uint32_t jump =
            index_map_find(&walk->tail_sites, (struct index_key){ callee, function, 0 });
        bool is_direct = is_same_code(profile, callee, function);
        if (is_direct || jump != NO_INDEX) {
            enter_counted(walk, at, site);
            if (!is_direct)
                enter_counted(walk, at, jump);
            return;
        }
        if (profile->functions.items[callee].library == library &&
            at->place->source.library != library)
            into_library = site;
    }
    /* The counted function jumped to another of its library. */
    if (into_library != NO_INDEX)
        enter_counted(walk, at, into_library);
    enter_sampled(walk, at, named);
}

static bool is_called_by_start_up(const struct walk *walk, const struct position *at,
                                  const struct place *place)
{
    return at->place && at->place->object != place->object && at->owner == NO_INDEX &&
           builder_begins_program(walk->builder, at->node, place);
}

/* Steps through the functions that the place is inlined into, and then into its own. */
static void descend(struct walk *walk, struct position *at, const struct place *place)
{
    const struct place *outer = samples_inlined_at(walk->source, place);
    if (outer) {
        descend(walk, at, outer);
        enter_sampled(walk, at, builder_function(walk->builder, &place->source, place->object));
    } else {
        if (is_called_by_start_up(walk, at, place))
            *at = (struct position){ at->thread, NO_INDEX, NO_INDEX, NULL };
        enter(walk, at, place);
    }
    at->place = place;
}

void stacks_add(struct builder *builder)
{
    const struct profile *source = builder->source;
    struct walk walk = { .builder = builder, .source = source };
    index_source(&walk);
    uint32_t *threads = match_threads(builder->profile, source);
    struct position *positions = allocate(source->samples.count, sizeof *positions);
    for (size_t i = 0; i < source->samples.count; i++) {
        const struct sample *sample = &source->samples.items[i];
        const struct place *place = &source->places.items[sample->place];
        struct position *at = &positions[i];
        *at = (struct position){ threads[sample->thread], NO_INDEX, NO_INDEX, NULL };
        if (place->kind == PLACE_LOADING) {
            at->node = builder_loading_node(builder, at->thread);
        } else if (place->kind != PLACE_PROFILER) {
            if (sample->parent != NO_INDEX)
                *at = positions[sample->parent];
            descend(&walk, at, place);
        }
        if (!sample->cpu_ns)
            continue;
        ARRAY_PUSH(builder->sightings,
                   (struct sighting){ at->node, at->thread, at->owner, place, sample->cpu_ns });
        if (at->owner != NO_INDEX)
            builder->owned_ns[at->owner] =
                saturating_sum(builder->owned_ns[at->owner], sample->cpu_ns);
    }
    free(positions);
    free(threads);
    free(walk.next_sites);
    struct index_map *maps[] = { &walk.entries, &walk.first_sites, &walk.tail_sites, &walk.contexts,
                                 &walk.appeared };
    for (size_t i = 0; i < LENGTH_OF(maps); i++)
        index_map_free(maps[i]);
}

uint32_t stacks_only_caller(const struct builder *builder, const struct context *context)
{
    const struct site_source *caller = &builder->source->sites.items[context->site].source;
    uint32_t function = builder_find_function(builder, caller->mangled, caller->library);
    uint32_t index =
        index_map_find(&builder->callers, caller_key(context->thread, context->parent, function));
    return index == NO_INDEX ? NO_INDEX : builder->only_nodes.items[index];
}
