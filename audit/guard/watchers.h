/* How an engine runs a policy's watcher. */
#ifndef AUDITPROF_GUARD_WATCHERS_H
#define AUDITPROF_GUARD_WATCHERS_H

#include "guard/policy.h"

/* Keeps the watcher's work out of the thread's times. */
void watchers_run(policy_watcher *watcher, const struct watched_call *call);

#endif
