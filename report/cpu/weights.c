#include "cpu/weights.h"

#include "common/arithmetic.h"
#include "profile/samples.h"

/* A process's time in the profiler's code, and in the rest. */
struct split {
    uint64_t our_ns, program_ns;
};

struct balance {
    struct split sampled, settled;
    uint64_t recorded_cost_ns, calls;
};

static uint64_t *side_of(struct split *split, const struct sighting *seen)
{
    return seen->node == NO_INDEX ? &split->our_ns : &split->program_ns;
}

/* Where the kernel is sampled too, a process's samples should add up to its time. The kernel does
   not always tell of those that it lost. */
static struct split with_lost_samples(struct split sampled, uint64_t cpu_ns)
{
    /* Less is the process's exit. With more, the rest are no fair picture of the run. */
    enum { LEAST_LOST_PART = 10, MOST_FACTOR = 4 };
    uint64_t sampled_ns = saturating_sum(sampled.our_ns, sampled.program_ns);

    if (saturating_difference(cpu_ns, sampled_ns) <= cpu_ns / LEAST_LOST_PART ||
        cpu_ns / MOST_FACTOR > sampled_ns)
        return sampled;
    return (struct split){ part_of(cpu_ns, sampled.our_ns, sampled_ns),
                           part_of(cpu_ns, sampled.program_ns, sampled_ns) };
}

/* Some of the program's work goes on in the shadow of each stub, about two cycles' worth. That
   shows only as far as the samples find more of our cost than the recorder does. */
static struct split with_shadowed_work(struct split split, uint64_t recorded_ns, uint64_t calls)
{
    enum { CALLS_PER_SHADOWED_NS = 2 };
    uint64_t ns =
        MINIMUM(saturating_difference(split.our_ns, recorded_ns), calls / CALLS_PER_SHADOWED_NS);

    return (struct split){ split.our_ns - ns, saturating_sum(split.program_ns, ns) };
}

static void settle(struct balance *balance, const struct profile *profile,
                   const struct process *process, uint64_t sample_ns)
{
    balance->settled = balance->sampled;
    if (balance->sampled.program_ns / FEW_SAMPLES < sample_ns)
        return;
    if (profile->runs.items[process->run].sampling == SAMPLING_ALL)
        balance->settled = with_lost_samples(balance->settled, process->cpu_ns);
    balance->settled = with_shadowed_work(
        balance->settled, saturating_sum(balance->recorded_cost_ns, process->setup_ns),
        balance->calls);
}

uint64_t weights_settle(struct builder *builder)
{
    const struct profile *profile = builder->profile;
    struct balance *balances = allocate(profile->processes.count, sizeof *balances);
    uint64_t all_ns = 0;

    ARRAY_EACH (thread, profile->threads) {
        uint64_t *cost_ns = &balances[thread->process].recorded_cost_ns;
        *cost_ns = saturating_sum(*cost_ns, thread->overhead_ns);
    }
    ARRAY_EACH (context, builder->source->contexts) {
        uint64_t *calls = &balances[profile->threads.items[context->thread].process].calls;
        *calls = saturating_sum(*calls, context->figures.calls);
    }
    ARRAY_EACH (seen, builder->sightings) {
        uint64_t *ns =
            side_of(&balances[profile->threads.items[seen->thread].process].sampled, seen);
        *ns = saturating_sum(*ns, seen->ns);
        all_ns = saturating_sum(all_ns, seen->ns);
    }
    uint64_t sample_ns = part_of(all_ns, 1, samples_count(builder->source));
    for (size_t i = 0; i < profile->processes.count; i++)
        settle(&balances[i], profile, &profile->processes.items[i], sample_ns);
    ARRAY_EACH (seen, builder->sightings) {
        struct balance *balance = &balances[profile->threads.items[seen->thread].process];
        uint64_t ns =
            part_of(*side_of(&balance->settled, seen), seen->ns, *side_of(&balance->sampled, seen));
        if (seen->owner != NO_INDEX)
            builder->owned_ns[seen->owner] =
                saturating_sum(builder->owned_ns[seen->owner], saturating_difference(ns, seen->ns));
        seen->ns = ns;
    }
    free(balances);
    return sample_ns;
}
