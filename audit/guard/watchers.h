/* Prepares the recorder for what the program is about to do to its own process. */
#ifndef AUDITPROF_GUARD_WATCHERS_H
#define AUDITPROF_GUARD_WATCHERS_H

#include "guard/policy.h"

/* Keeps the watcher's work out of the thread's times. */
void watchers_run(policy_watcher *watcher, const struct watched_call *call);

policy_watcher watch_syscall, watch_alternate_stack;

/* watch_confinement.c: what takes system calls, files or memory away. */
policy_watcher watch_prctl, watch_seccomp, watch_lost_path, watch_new_user, watch_mlockall,
    watch_setrlimit, watch_prlimit;

/* watch_life.c: what starts or ends a process or a program. */
policy_watcher watch_fork, watch_vfork, watch_clone, watch_raw_clone, watch_exec,
    watch_exec_by_descriptor, watch_spawn, watch_exit;

#endif
