/* Functions that need more than recording. Signal-safe. */
#ifndef AUDITPROF_GUARD_POLICY_H
#define AUDITPROF_GUARD_POLICY_H

#include "guard/watched_call.h"
#include "record/callee.h"

struct policy {
    const char *names; /* for text_is_among */
    policy_watcher *watcher;
    uint16_t system_calls[8]; /* that do the same through syscall(); ends with 0 */
    bool reads_return_address;
    bool is_for_files;          /* holds only while calls are counted by file */
    bool makes_any_system_call; /* by the number in its first argument */
    bool is_asked_for_unwind_tables;
    bool looks_up_address; /* its first argument, which may be a stand-in: see stand_ins.h */
};

/* NULL for ordinary functions. The others must pass through the module even if the filters leave
   them out: to be watched, or to get their real return address back after a tail call. */
const struct policy *policy_for(const char *name);
/* NULL if it is not watched. */
const struct policy *policy_for_system_call(int number);

/* Whether every call must reach the engine's handler. False for NULL. */
static inline bool policy_needs_handler(const struct policy *policy)
{
    return policy && (policy->watcher || policy->makes_any_system_call ||
                      policy->is_asked_for_unwind_tables || policy->looks_up_address);
}

/* Whether the function looks at its return address. It is then counted but not timed. */
bool policy_needs_real_caller(const struct callee *callee);

/* Whether to leave it alone altogether. */
bool policy_ignores(const char *name);

#endif
