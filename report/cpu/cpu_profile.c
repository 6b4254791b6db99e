#include "cpu/cpu_profile.h"

#include "cpu/charges.h"
#include "cpu/counted.h"
#include "cpu/stacks.h"
#include "profile/samples.h"

bool cpu_profile_is_possible(const struct profile *source)
{
    ARRAY_EACH (process, source->processes)
        if (process->cpu_ns)
            return true;
    return samples_suffice(source);
}

struct profile *cpu_profile_charged(const struct profile *source)
{
    struct builder builder = builder_begin(source);
    if (samples_suffice(source))
        stacks_add(&builder);
    counted_add(&builder);
    charges_add(&builder);
    return builder_finish(&builder);
}

/* A part of a counted context's ready time, with as large a part of its preemption. */
static void add_ready_time(struct builder *builder, uint32_t node, uint32_t owner, uint64_t ns,
                           bool is_estimate)
{
    builder_add_time(builder, node, ns, is_estimate);
    if (owner == NO_INDEX || !ns)
        return;
    const struct context *context = &builder->source->contexts.items[owner];
    uint64_t preempted_ns = part_of(context->figures.preempted_ns, ns, counted_ready_ns(context));
    figures_add(&builder->profile->contexts.items[node].figures,
                &(struct figures){ .wait_ns = preempted_ns,
                                   .preempted_ns = preempted_ns,
                                   .flags = context->figures.flags & FIGURES_SPLIT });
}

static void share_measured_time(struct builder *builder)
{
    const struct profile *source = builder->source;
    /* Each sighting takes its part of what is left, so that rounding loses nothing. */
    uint64_t *left_ns = allocate(source->contexts.count, sizeof *left_ns);
    for (size_t i = 0; i < source->contexts.count; i++)
        left_ns[i] = counted_ready_ns(&source->contexts.items[i]);
    ARRAY_EACH (seen, builder->sightings) {
        uint64_t ns = seen->ns;
        if (seen->owner != NO_INDEX) {
            uint64_t *owned_ns = &builder->owned_ns[seen->owner];
            ns = part_of(left_ns[seen->owner], ns, *owned_ns);
            *owned_ns = saturating_difference(*owned_ns, seen->ns);
            left_ns[seen->owner] = saturating_difference(left_ns[seen->owner], ns);
        }
        if (seen->node != NO_INDEX)
            add_ready_time(builder, builder_line_node(builder, seen->node, &seen->place->source),
                           seen->owner, ns, true);
    }
    for (size_t i = 0; i < source->contexts.count; i++)
        add_ready_time(builder, builder->homes[i], i, left_ns[i], false);
    free(left_ns);
}

/* For each node that has all of its contexts' calls, their total, which takes in the calls whose
   paths were not kept. To be freed. */
static uint64_t *measured_totals(const struct builder *builder)
{
    uint64_t *totals = allocate(builder->profile->contexts.count, sizeof *totals);
    for (size_t i = 0; i < builder->source->contexts.count; i++) {
        uint32_t home = builder->homes[i];
        if (!(builder->profile->contexts.items[home].figures.flags & FIGURES_CALLS_SHARED))
            totals[home] =
                saturating_sum(totals[home], builder->source->contexts.items[i].figures.total_ns);
    }
    return totals;
}

struct profile *cpu_profile_stacks(const struct profile *source)
{
    if (!samples_suffice(source))
        return NULL;
    struct builder builder = builder_begin(source);
    stacks_add(&builder);
    counted_add(&builder);
    share_measured_time(&builder);
    counted_add_waits(&builder);
    uint64_t *measured_ns = measured_totals(&builder);
    struct profile *stacks = builder_finish(&builder);
    for (size_t i = 0; i < stacks->contexts.count; i++) {
        struct figures *figures = &stacks->contexts.items[i].figures;
        if (!(figures->flags & FIGURES_RECURSIVE) && figures->total_ns < measured_ns[i])
            figures->total_ns = measured_ns[i];
    }
    free(measured_ns);
    return stacks;
}

static struct index_key line_key(const struct context *context)
{
    return (struct index_key){ (uintptr_t)context->file, context->line, context->function };
}

struct source_line *cpu_profile_hottest_lines(const struct profile *cpu)
{
    struct source_line *hottest = allocate(cpu->functions.count, sizeof *hottest);
    uint64_t *sums = allocate(cpu->contexts.count, sizeof *sums);
    struct index_map lines = { 0 };
    ARRAY_EACH (context, cpu->contexts) {
        if (!context->line)
            continue;
        uint64_t *ns = &sums[index_map_intern(&lines, line_key(context), lines.count)];
        *ns = saturating_sum(*ns, context->figures.self_ns);
        if (*ns > hottest[context->function].ns)
            hottest[context->function] = (struct source_line){ context->file, context->line, *ns };
    }
    index_map_free(&lines);
    free(sums);
    return hottest;
}

void cpu_profile_make_lines_sites(struct profile *cpu)
{
    struct index_map lines = { 0 };
    ARRAY_EACH (context, cpu->contexts) {
        struct site site = cpu->sites.items[context->site];
        if (!context->line || site_is_counted(&site))
            continue;
        context->site = index_map_intern(&lines, line_key(context), cpu->sites.count);
        site.source = (struct site_source){ .mangled = "",
                                            .name = "",
                                            .short_name = "",
                                            .library = context->file,
                                            .file = context->file,
                                            .line = context->line };
        if (context->site == cpu->sites.count)
            ARRAY_PUSH(cpu->sites, site);
    }
    index_map_free(&lines);
}
