/* Watchers of the calls after which a descriptor, or the current folder, is another file. */
#ifndef AUDITPROF_GUARD_WATCH_DESCRIPTORS_H
#define AUDITPROF_GUARD_WATCH_DESCRIPTORS_H

#include "guard/watched_call.h"

policy_watcher watch_close, watch_dup2, watch_fclose, watch_closedir, watch_chdir, watch_close_many;

#endif
