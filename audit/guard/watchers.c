#include "guard/watchers.h"

#include "record/careful.h"
#include "record/process.h"

void watchers_run(policy_watcher *watcher, const struct watched_call *call)
{
    uint64_t paused_ticks = careful_pause();

    if (process_epoch())
        watcher(call);
    careful_resume(paused_ticks);
}
