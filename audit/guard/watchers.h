/* How an engine runs a policy's watcher. */
#ifndef AUDITPROF_GUARD_WATCHERS_H
#define AUDITPROF_GUARD_WATCHERS_H

#include "guard/policy.h"

/* If the call has one. Keeps its work out of the thread's times. */
void watchers_run(const struct policy *policy, const struct watched_call *call);

#endif
