/* Allocations under the callers that the module found on their stacks. */
#ifndef AUDITPROF_CPU_ALLOCATIONS_H
#define AUDITPROF_CPU_ALLOCATIONS_H

#include "profile/profile.h"

/* Whether a site in `selected`, which may be NULL for all, has a sampled allocation. */
bool allocations_were_sampled(const struct profile *source, const bool *selected);

/* An ordinary profile in which each allocating context's exact figures are shared among its stacks.
   A stack's outer end may be missing, so read it from the bottom up. The source must have been
   resolved, and must outlive it. */
struct profile *allocations_by_stack(const struct profile *source);

#endif
