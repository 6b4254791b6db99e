/* Turns sampled stacks into nodes, and finds the counted calls that were in progress on them. */
#ifndef AUDITPROF_CPU_STACKS_H
#define AUDITPROF_CPU_STACKS_H

#include "cpu/builder.h"

/* Fills in the sightings, the appearances, owned_ns and the callers. No node has time yet. */
void stacks_add(struct builder *builder);

/* The one node in which samples showed the caller of a counted context; else NO_INDEX. */
uint32_t stacks_only_caller(const struct builder *builder, const struct context *context);

#endif
