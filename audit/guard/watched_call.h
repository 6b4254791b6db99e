/* A watcher prepares the recorder for what the program is about to do to its own process. */
#ifndef AUDITPROF_GUARD_WATCHED_CALL_H
#define AUDITPROF_GUARD_WATCHED_CALL_H

#include <stdbool.h>
#include <stdint.h>

struct watched_call {
    uintptr_t arguments[4];
    uintptr_t sp;
    bool is_internal; /* libc makes it, in the course of a call that was watched already */
    /* The function that will run, which a watcher may replace with one that wraps it. NULL where
       it may not. */
    uintptr_t *target;
};

/* Runs just before the function, whatever the filters say. */
typedef void policy_watcher(const struct watched_call *call);

#endif
