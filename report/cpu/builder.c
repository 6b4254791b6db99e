#include "cpu/builder.h"

#include "common/filter.h"

#include <string.h>

/* Beyond any stack that the sampler keeps. */
enum { DEEPEST_SEARCH = 4096 };

#define COPY_ARRAY(to, from, member)                                              \
    ((to)->member = (from)->member, (to)->member.capacity = (from)->member.count, \
     (to)->member.items =                                                         \
         copy_items((from)->member.items, (from)->member.count, sizeof *(to)->member.items))

static void *copy_items(const void *items, size_t count, size_t item_bytes)
{
    return count ? memcpy(allocate(count, item_bytes), items, count * item_bytes) : NULL;
}

static struct index_key function_key(const char *mangled, const char *library)
{
    return (struct index_key){ (uintptr_t)mangled, (uintptr_t)library, 0 };
}

struct builder builder_begin(const struct profile *source)
{
    struct profile *profile = profile_new(source->detail);
    COPY_ARRAY(profile, source, runs);
    COPY_ARRAY(profile, source, processes);
    COPY_ARRAY(profile, source, threads);
    COPY_ARRAY(profile, source, objects);
    COPY_ARRAY(profile, source, functions);
    COPY_ARRAY(profile, source, sites);
    COPY_ARRAY(profile, source, notes);
    struct builder builder = { .source = source,
                               .profile = profile,
                               .owned_ns = allocate(source->contexts.count, sizeof(uint64_t)),
                               .homes = allocate(source->contexts.count, sizeof(uint32_t)),
                               .loader = NO_INDEX };
    index_map_reserve(&builder.nodes, source->contexts.count);
    for (uint32_t i = 0; i < source->functions.count; i++) {
        const struct function *function = &source->functions.items[i];
        index_map_intern(&builder.functions, function_key(function->mangled, function->library), i);
    }
    for (uint32_t i = 0; i < source->objects.count; i++)
        if (filter_matches_library("ld-linux*", source->objects.items[i].name))
            builder.loader = i;
    ARRAY_EACH (place, source->places)
        if (place->kind == PLACE_LOADING && *source->objects.items[place->object].name)
            builder.loader = place->object;
    return builder;
}

static bool is_recursive(const struct profile *profile, const struct context *node)
{
    const struct context *nodes = profile->contexts.items;
    uint32_t above = node->parent;
    for (int steps = 0; above != NO_INDEX && steps < DEEPEST_SEARCH;
         above = nodes[above].parent, steps++)
        if (nodes[above].function == node->function)
            return true;
    return false;
}

static void add_up_totals(struct profile *profile)
{
    for (size_t i = profile->contexts.count; i-- > 0;) {
        struct context *node = &profile->contexts.items[i];
        struct figures *figures = &node->figures;
        figures->total_ns = saturating_sum(figures->total_ns, figures->self_ns);
        if (node->parent != NO_INDEX && figures->total_ns) {
            struct figures *above = &profile->contexts.items[node->parent].figures;
            above->total_ns = saturating_sum(above->total_ns, figures->total_ns);
            if (!(above->flags & FIGURES_TIMED))
                above->flags |= FIGURES_TIMED | FIGURES_TIME_SHARED;
        }
        if (is_recursive(profile, node)) {
            figures->flags |= FIGURES_RECURSIVE;
            figures->total_ns = 0;
        }
    }
}

struct profile *builder_finish(struct builder *builder)
{
    add_up_totals(builder->profile);
    return builder_release(builder);
}

struct profile *builder_release(struct builder *builder)
{
    ARRAY_FREE(builder->sightings);
    ARRAY_FREE(builder->appearances);
    ARRAY_FREE(builder->only_nodes);
    free(builder->owned_ns);
    free(builder->homes);
    struct index_map *maps[] = { &builder->callers, &builder->functions, &builder->sites,
                                 &builder->nodes, &builder->lines };
    for (size_t i = 0; i < LENGTH_OF(maps); i++)
        index_map_free(maps[i]);
    return builder->profile;
}

uint32_t builder_find_function(const struct builder *builder, const char *mangled,
                               const char *library)
{
    return index_map_find(&builder->functions, function_key(mangled, library));
}

uint32_t builder_function(struct builder *builder, const struct site_source *names, uint32_t object)
{
    struct profile *profile = builder->profile;
    const char *library = profile->objects.items[object].name;
    uint32_t index = index_map_intern(&builder->functions, function_key(names->mangled, library),
                                      profile->functions.count);
    if (index == profile->functions.count)
        ARRAY_PUSH(profile->functions, (struct function){ .mangled = names->mangled,
                                                          .name = names->name,
                                                          .short_name = names->short_name,
                                                          .library = library,
                                                          .object = object });
    return index;
}

uint32_t builder_node(struct builder *builder, uint32_t thread, uint32_t parent, uint32_t site)
{
    return profile_intern_context(builder->profile, &builder->nodes, thread, parent, site);
}

static struct site sampled_site(const struct profile *profile, uint32_t caller_index,
                                const struct place *call, uint32_t function)
{
    struct site site = {
        .kind = SITE_ROOT,
        .function = function,
        .object = NO_INDEX,
        .from_object = NO_INDEX,
        .tail_caller = NO_INDEX,
        .source = { .mangled = "", .name = "", .short_name = "", .library = "", .file = "" },
    };
    if (caller_index == NO_INDEX)
        return site;
    const struct function *caller = &profile->functions.items[caller_index];
    site.kind = SITE_SAMPLED;
    site.object = caller->object;
    if (call)
        site.source = call->source;
    site.source.mangled = caller->mangled;
    site.source.name = caller->name;
    site.source.short_name = caller->short_name;
    site.source.library = caller->library;
    return site;
}

uint32_t builder_sampled_node(struct builder *builder, uint32_t thread, uint32_t parent,
                              const struct place *call, uint32_t function)
{
    struct profile *profile = builder->profile;
    uint32_t caller = parent == NO_INDEX ? NO_INDEX : profile->contexts.items[parent].function;
    struct index_key key = { (uintptr_t)call, caller, function };
    uint32_t site = index_map_intern(&builder->sites, key, profile->sites.count);
    if (site == profile->sites.count)
        ARRAY_PUSH(profile->sites, sampled_site(profile, caller, call, function));
    return builder_node(builder, thread, parent, site);
}

bool builder_begins_program(const struct builder *builder, uint32_t node, const struct place *place)
{
    const struct profile *profile = builder->profile;
    const char *library = NULL;
    for (; node != NO_INDEX; node = profile->contexts.items[node].parent) {
        const struct function *caller =
            &profile->functions.items[profile->contexts.items[node].function];
        if (caller->library == place->source.library || (library && caller->library != library))
            break;
        if (strcmp(caller->mangled, "__libc_start_main") == 0)
            return true;
        library = caller->library;
    }
    return strcmp(place->source.mangled, "main") == 0;
}

static uint32_t object_named(struct profile *profile, const char *name)
{
    return profile_add_object(profile, name, "");
}

uint32_t builder_named_node(struct builder *builder, uint32_t thread, const char *name,
                            const char *short_name, uint32_t object)
{
    struct string_pool *strings = &builder->profile->strings;
    name = string_pool_intern(strings, name);
    struct site_source names = { .mangled = name,
                                 .name = name,
                                 .short_name = string_pool_intern(strings, short_name) };
    if (object == NO_INDEX)
        object = object_named(builder->profile, "");
    return builder_sampled_node(builder, thread, NO_INDEX, NULL,
                                builder_function(builder, &names, object));
}

uint32_t builder_loading_node(struct builder *builder, uint32_t thread)
{
    if (builder->loader == NO_INDEX)
        builder->loader = object_named(builder->profile, "ld.so");
    return builder_named_node(builder, thread, "(loading)", "(loading)", builder->loader);
}

uint32_t builder_line_node(struct builder *builder, uint32_t node, const struct site_source *line)
{
    struct profile *profile = builder->profile;
    if (!line->line)
        return node;
    struct index_key key = { (uintptr_t)line->file, line->line, node };
    uint32_t index = index_map_intern(&builder->lines, key, profile->contexts.count);
    if (index == profile->contexts.count) {
        struct context sibling = profile->contexts.items[node];
        sibling.figures = (struct figures){ 0 };
        sibling.file = line->file;
        sibling.line = line->line;
        ARRAY_PUSH(profile->contexts, sibling);
    }
    return index;
}

void builder_add_time(struct builder *builder, uint32_t node, uint64_t ns, bool is_estimate)
{
    struct figures *figures = &builder->profile->contexts.items[node].figures;
    figures->self_ns = saturating_sum(figures->self_ns, ns);
    if (ns)
        figures->flags |= FIGURES_TIMED | (is_estimate ? FIGURES_TIME_SHARED : 0);
}
