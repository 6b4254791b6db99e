/* Watchers of what takes system calls, files or memory away. */
#ifndef AUDITPROF_GUARD_WATCH_CONFINEMENT_H
#define AUDITPROF_GUARD_WATCH_CONFINEMENT_H

#include "guard/watched_call.h"

policy_watcher watch_prctl, watch_seccomp, watch_lost_path, watch_new_user, watch_setrlimit,
    watch_prlimit;

#endif
