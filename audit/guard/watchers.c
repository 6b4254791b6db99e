#include "guard/watchers.h"

#include "record/process.h"
#include "record/slow.h"

void watchers_run(policy_watcher *watcher, const struct watched_call *call)
{
    uint64_t paused_ticks = slow_pause();

    if (process_epoch())
        watcher(call);
    slow_resume(paused_ticks);
}
