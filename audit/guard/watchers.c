#include "guard/watchers.h"

#include "record/process.h"
#include "record/slow.h"

static void run(const struct policy *policy, const struct watched_call *call)
{
    if (!policy || !policy->watcher)
        return;
    uint64_t paused_ticks = slow_pause();
    if (process_epoch())
        policy->watcher(call);
    slow_resume(paused_ticks);
}

void watchers_run(const struct policy *policy, const struct watched_call *call)
{
    const uintptr_t *words = call->arguments;

    if (policy->makes_any_system_call)
        run(policy_for_system_call((int)words[0]),
            &(struct watched_call){ .arguments = { words[1], words[2], words[3] },
                                    .sp = call->sp });
    else
        run(policy, call);
}
