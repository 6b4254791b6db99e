/* Keeps the module's frames out of what backtrace gives the program. */
#ifndef AUDITPROF_GUARD_WATCH_BACKTRACE_H
#define AUDITPROF_GUARD_WATCH_BACKTRACE_H

#include "guard/watched_call.h"

policy_watcher watch_backtrace;

#endif
