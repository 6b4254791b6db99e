#include "cpu/counted.h"

#include "cpu/stacks.h"

/* For each node, the sampled time in it and below it. Returns an array to free. */
static uint64_t *weigh_nodes(const struct builder *builder)
{
    const struct profile *profile = builder->profile;
    uint64_t *weights = allocate(profile->contexts.count, sizeof *weights);
    ARRAY_EACH (sighting, builder->sightings)
        if (sighting->node != NO_INDEX)
            weights[sighting->node] = saturating_sum(weights[sighting->node], sighting->ns);
    for (size_t i = profile->contexts.count; i-- > 0;) {
        uint32_t parent = profile->contexts.items[i].parent;
        if (parent != NO_INDEX)
            weights[parent] = saturating_sum(weights[parent], weights[i]);
    }
    return weights;
}

/* The node that a context has where the samples cannot say who called its caller. */
static uint32_t plain_node(struct builder *builder, const struct context *context)
{
    uint32_t parent = stacks_only_caller(builder, context);
    if (parent == NO_INDEX && context->parent != NO_INDEX)
        parent = builder->homes[context->parent];
    return builder_node(builder, context->thread, parent, context->site);
}

static void move_part(uint64_t *from, uint64_t *to, double part)
{
    uint64_t moved = saturating_round(part) < *from ? saturating_round(part) : *from;
    *from -= moved;
    *to += moved;
}

/* Moves a share of what was counted in `whole`. */
static void move_calls(struct figures *from, struct figures *to, const struct figures *whole,
                       double share)
{
    move_part(&from->calls, &to->calls, share * (double)whole->calls);
    move_part(&from->bytes, &to->bytes, share * (double)whole->bytes);
    move_part(&from->errors, &to->errors, share * (double)whole->errors);
    from->flags |= FIGURES_CALLS_SHARED;
    to->flags |= from->flags;
}

void counted_add(struct builder *builder)
{
    const struct profile *source = builder->source;
    uint64_t *weights = weigh_nodes(builder);
    uint64_t *sums = allocate(source->contexts.count, sizeof *sums);
    for (size_t i = 0; i < source->contexts.count; i++)
        builder->homes[i] = NO_INDEX;
    ARRAY_EACH (seen, builder->appearances) {
        uint32_t *home = &builder->homes[seen->context];
        if (*home == NO_INDEX || weights[seen->node] > weights[*home])
            *home = seen->node;
        sums[seen->context] = saturating_sum(sums[seen->context], weights[seen->node]);
    }
    for (size_t i = 0; i < source->contexts.count; i++) {
        const struct context *context = &source->contexts.items[i];
        if (builder->homes[i] == NO_INDEX)
            builder->homes[i] = plain_node(builder, context);
        struct figures figures = context->figures;
        figures.self_ns = figures.total_ns = figures.wait_ns = figures.preempted_ns = 0;
        figures_add(&builder->profile->contexts.items[builder->homes[i]].figures, &figures);
    }
    struct context *nodes = builder->profile->contexts.items;
    ARRAY_EACH (seen, builder->appearances) {
        uint32_t home = builder->homes[seen->context];
        if (seen->node == home || !weights[seen->node])
            continue;
        double share = (double)weights[seen->node] / (double)sums[seen->context];
        move_calls(&nodes[home].figures, &nodes[seen->node].figures,
                   &source->contexts.items[seen->context].figures, share);
    }
    free(sums);
    free(weights);
}

void counted_add_waits(struct builder *builder)
{
    for (size_t i = 0; i < builder->source->contexts.count; i++) {
        const struct context *context = &builder->source->contexts.items[i];
        uint64_t ready_ns = counted_ready_ns(context);
        uint64_t wait_ns = context->figures.self_ns - ready_ns;
        uint32_t flags = builder->profile->contexts.items[builder->homes[i]].figures.flags;
        uint32_t node = builder->homes[i];
        /* Samples show which of several callers kept a call busy, not which made it wait. */
        if (wait_ns > ready_ns && flags & FIGURES_CALLS_SHARED)
            node = plain_node(builder, context);
        builder_add_time(builder, node, wait_ns, false);
        struct figures *figures = &builder->profile->contexts.items[node].figures;
        figures->wait_ns = saturating_sum(figures->wait_ns, wait_ns);
        figures->flags |= flags & FIGURES_CALLS_SHARED;
    }
}
