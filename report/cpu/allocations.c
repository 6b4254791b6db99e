#include "cpu/allocations.h"

#include "cpu/builder.h"
#include "profile/samples.h"

#include <string.h>

/* Of counted calls that each made the next. */
enum { LONGEST_CHAIN = 64 };

/* What is left of a context's figures, and of the samples that are to share them. */
struct remainder {
    struct figures figures;
    uint64_t call_parts, bytes;
};

bool allocations_were_sampled(const struct profile *source, const bool *selected)
{
    ARRAY_EACH (caller, source->callers)
        if (caller->call_parts &&
            (!selected || selected[source->contexts.items[caller->context].site]))
            return true;
    return false;
}

/* Steps from `node` into the function at a place, through those that it is inlined into. */
static uint32_t enter(struct builder *builder, uint32_t thread, uint32_t node,
                      const struct place **call, const struct place *place)
{
    const struct place *outer = samples_inlined_at(builder->source, place);
    if (outer)
        node = enter(builder, thread, node, call, outer);
    uint32_t function = builder_function(builder, &place->source, place->object);
    if (builder_begins_program(builder, node, place))
        node = NO_INDEX;
    /* Recursion gets one node. */
    if (node == NO_INDEX || builder->profile->contexts.items[node].function != function)
        node =
            builder_sampled_node(builder, thread, node, node == NO_INDEX ? NULL : *call, function);
    *call = place;
    return node;
}

/* Gives the site's caller a node unless `parent` is it, so that it has one with or without a stack.
 */
static uint32_t enter_caller_of(struct builder *builder, uint32_t thread, uint32_t parent,
                                const struct place *call, uint32_t site_index)
{
    const struct profile *profile = builder->profile;
    const struct site *site = &builder->source->sites.items[site_index];
    uint32_t object = NO_INDEX;
    const uint32_t candidates[] = { site->object, profile_calling_object(profile, site) };
    for (size_t i = 0; i < LENGTH_OF(candidates); i++)
        if (candidates[i] != NO_INDEX &&
            profile->objects.items[candidates[i]].name == site->source.library)
            object = candidates[i];
    if (object == NO_INDEX ||
        (parent != NO_INDEX &&
         profile_is_made_by(profile, site, profile->contexts.items[parent].function)))
        return parent;
    return builder_sampled_node(builder, thread, parent, call,
                                builder_function(builder, &site->source, object));
}

/* The node of a context under a stack, given by its outermost caller or NO_INDEX. As far up as each
   counted call made the next, the callers are exact and the stack is not needed. */
static uint32_t node_under(struct builder *builder, uint32_t context, uint32_t outermost)
{
    const struct profile *source = builder->source;
    const struct context *chain[LONGEST_CHAIN] = { &source->contexts.items[context] };
    size_t top = 0;
    for (; top + 1 < LONGEST_CHAIN && chain[top]->parent != NO_INDEX; top++) {
        chain[top + 1] = &source->contexts.items[chain[top]->parent];
        if (!profile_is_made_by(source, &source->sites.items[chain[top]->site],
                                chain[top + 1]->function))
            break;
    }
    const struct site *site = &source->sites.items[chain[top]->site];
    uint32_t thread = chain[0]->thread, joint = NO_INDEX;
    for (uint32_t i = outermost; i != NO_INDEX; i = source->callers.items[i].inner) {
        const struct place *place = &source->places.items[source->callers.items[i].place];
        if (place->object == site->object && place->address + 1 == site->return_address)
            joint = i;
    }
    uint32_t node = NO_INDEX;
    const struct place *call = NULL;
    if (joint == NO_INDEX && chain[top]->parent != NO_INDEX)
        node = builder->homes[chain[top]->parent];
    for (uint32_t i = outermost; joint != NO_INDEX && i != source->callers.items[joint].inner;
         i = source->callers.items[i].inner)
        node = enter(builder, thread, node, &call,
                     &source->places.items[source->callers.items[i].place]);
    node = enter_caller_of(builder, thread, node, call, chain[top]->site);
    for (size_t i = top + 1; i-- > 0;)
        node = builder_node(builder, thread, node, chain[i]->site);
    return node;
}

/* Each takes its part of what is left, so that rounding loses nothing. */
static uint64_t take(uint64_t *left, uint64_t part, uint64_t whole)
{
    uint64_t taken = part_of(*left, part, whole);
    *left = saturating_difference(*left, taken);
    return taken;
}

static struct figures take_share(struct remainder *left, const struct caller *caller)
{
    struct figures *all = &left->figures;
    uint64_t part = caller->call_parts, whole = left->call_parts;
    struct figures share = {
        .calls = take(&all->calls, part, whole),
        .total_ns = take(&all->total_ns, part, whole),
        .self_ns = take(&all->self_ns, part, whole),
        .errors = take(&all->errors, part, whole),
        .bytes = take(&all->bytes, caller->bytes, left->bytes),
        .flags = all->flags,
    };
    /* The sample itself was a call. */
    if (!share.calls)
        share.calls = take(&all->calls, 1, all->calls);
    if (part < whole)
        share.flags = all->flags |= FIGURES_CALLS_SHARED | FIGURES_TIME_SHARED;
    left->call_parts = saturating_difference(whole, part);
    left->bytes = saturating_difference(left->bytes, caller->bytes);
    return share;
}

struct profile *allocations_by_stack(const struct profile *source)
{
    struct builder builder = builder_begin(source);
    struct profile *profile = builder.profile;
    struct remainder *left = allocate(source->contexts.count, sizeof *left);
    ARRAY_EACH (caller, source->callers) {
        struct remainder *sums = &left[caller->context];
        sums->call_parts = saturating_sum(sums->call_parts, caller->call_parts);
        sums->bytes = saturating_sum(sums->bytes, caller->bytes);
    }
    for (uint32_t i = 0; i < source->contexts.count; i++) {
        const struct figures *figures = &source->contexts.items[i].figures;
        builder.homes[i] = node_under(&builder, i, NO_INDEX);
        left[i].figures = *figures;
        if (!left[i].call_parts)
            figures_add(&profile->contexts.items[builder.homes[i]].figures, figures);
    }
    for (uint32_t i = 0; i < source->callers.count; i++) {
        const struct caller *caller = &source->callers.items[i];
        if (!caller->call_parts)
            continue;
        struct figures share = take_share(&left[caller->context], caller);
        uint32_t node = node_under(&builder, caller->context, i);
        figures_add(&profile->contexts.items[node].figures, &share);
    }
    free(left);
    return builder_release(&builder);
}
