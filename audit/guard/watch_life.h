/* Watchers of what starts or ends a process or a program, or gives a thread another stack. */
#ifndef AUDITPROF_GUARD_WATCH_LIFE_H
#define AUDITPROF_GUARD_WATCH_LIFE_H

#include "guard/watched_call.h"

policy_watcher watch_fork, watch_vfork, watch_clone, watch_raw_clone, watch_exec,
    watch_exec_by_descriptor, watch_spawn, watch_shell, watch_exit, watch_alternate_stack;

#endif
