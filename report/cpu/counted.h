/* Puts the counted calls among the sampled stacks. */
#ifndef AUDITPROF_CPU_COUNTED_H
#define AUDITPROF_CPU_COUNTED_H

#include "cpu/builder.h"

/* Gives every counted context a home, and its nodes all of its figures but the self and total
   times. Calls that samples showed under several callers are shared out as the samples were. */
void counted_add(struct builder *builder);

/* The part of a context's self time that samples can share out: preemption hits where they do. */
static inline uint64_t counted_ready_ns(const struct context *context)
{
    return saturating_difference(context->figures.self_ns, figures_blocked_ns(&context->figures));
}

/* Adds the rest, in which it was blocked. */
void counted_add_waits(struct builder *builder);

#endif
