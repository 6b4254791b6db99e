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

static void share_measured_time(struct builder *builder)
{
    const struct profile *source = builder->source;
    /* Each sighting takes its part of what is left, so that rounding loses nothing. */
    uint64_t *left_ns = allocate(source->contexts.count, sizeof *left_ns);
    for (size_t i = 0; i < source->contexts.count; i++)
        left_ns[i] = figures_cpu_ns(&source->contexts.items[i].figures);
    ARRAY_EACH (seen, builder->sightings) {
        uint64_t ns = seen->ns;
        if (seen->owner != NO_INDEX) {
            uint64_t *owned_ns = &builder->owned_ns[seen->owner];
            if (*owned_ns > ns)
                ns =
                    saturating_round((double)left_ns[seen->owner] * (double)ns / (double)*owned_ns);
            else
                ns = left_ns[seen->owner];
            *owned_ns = saturating_difference(*owned_ns, seen->ns);
            left_ns[seen->owner] = saturating_difference(left_ns[seen->owner], ns);
        }
        if (seen->node != NO_INDEX)
            builder_add_time(builder, builder_line_node(builder, seen->node, &seen->place->source),
                             ns, true);
    }
    for (size_t i = 0; i < source->contexts.count; i++)
        builder_add_time(builder, builder->homes[i], left_ns[i], false);
    free(left_ns);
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
    return builder_finish(&builder);
}
