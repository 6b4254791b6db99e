/* Puts the counted calls among the sampled stacks. */
#ifndef AUDITPROF_CPU_COUNTED_H
#define AUDITPROF_CPU_COUNTED_H

#include "cpu/builder.h"

/* Gives every counted context a home, and its nodes all of its figures but the self and total
   times. Calls that samples showed under several callers are shared out as the samples were. */
void counted_add(struct builder *builder);

/* Adds the time that each context waited. */
void counted_add_waits(struct builder *builder);

#endif
