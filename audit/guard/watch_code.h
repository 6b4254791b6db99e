/* Watches for a program that changes loaded code itself, as hooking libraries do. */
#ifndef AUDITPROF_GUARD_WATCH_CODE_H
#define AUDITPROF_GUARD_WATCH_CODE_H

#include "guard/watched_call.h"

policy_watcher watch_mprotect;

#endif
