/* Lets mlockall succeed although the module's address space counts against the program's limit. */
#ifndef AUDITPROF_GUARD_WATCH_LOCKING_H
#define AUDITPROF_GUARD_WATCH_LOCKING_H

#include "guard/watched_call.h"

policy_watcher watch_mlockall;

#endif
