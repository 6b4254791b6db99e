/* Records the callers of slow calls, and of a sample of allocations, as a tree of return addresses
   for each context. In the slow path, as the call returns. */
#ifndef AUDITPROF_RECORD_CALLERS_H
#define AUDITPROF_RECORD_CALLERS_H

#include "record/thread.h"

/* For a call that succeeded and that edge_skips_callers refused, once its bytes are counted. */
void callers_count(struct thread *thread, struct edge *edge, uintptr_t bytes);

/* The outermost rec_caller of a call that took `ticks`. 0 if there is none, or if the call was too
   short to be worth a walk. */
rec_offset callers_of_slow_call(struct thread *thread, struct edge *edge, int64_t ticks);

#endif
