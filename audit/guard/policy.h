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
    bool is_for_files; /* holds only while calls are counted by file */
    bool returns_twice;
    bool is_asked_for_unwind_tables;
    bool looks_up_address; /* its first argument, which may be a stand-in: see stand_ins.h */
};

/* NULL for ordinary functions. */
const struct policy *policy_for(const char *name);

/* Whether it must pass through the module even if the filters leave it out: to be watched, or to
   get its real return address back when a timed function jumps to it. */
bool policy_needs_binding(const char *name);

/* Whether the function looks at its return address. It is then counted but not timed. */
bool policy_needs_real_caller(const struct callee *callee);

/* Whether to leave it alone altogether. */
bool policy_ignores(const char *name);

#endif
