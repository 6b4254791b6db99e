/* What feeds the recorder: stubs, or the loader's PLT hooks. Each module defines one engine, and
   hands it down as it starts. */
#ifndef AUDITPROF_RECORD_ENGINE_H
#define AUDITPROF_RECORD_ENGINE_H

#include "record/callee.h"

struct binding;
struct object;

struct engine {
    enum rec_engine kind;

    /* Before the recording is made. Returns false after a warning. */
    bool (*start)(void);
    /* Before the object is relocated. */
    void (*object_opened)(struct object *object);
    /* Gets what it would need system calls for later. */
    void (*expect_no_system_calls)(void);

    /* The address to call in the function's place. 0 for NULL, or if there is none. */
    uintptr_t (*stub_for)(struct binding *binding);
    /* Makes the entry of a function, `bytes` long, lead to its binding's stub. Returns NULL, or why
       it could not. Code may stay writable until `finish_patching`. Under the loader's lock. */
    const char *(*patch_entry)(struct binding *binding, size_t bytes);
    void (*finish_patching)(void);

    /* Where a call really returns to. Differs from `return_address` after a tail call. */
    uintptr_t (*real_return)(uintptr_t return_address);
    /* Where to resume so that the call's return is seen, or 0 if it cannot be. `route` starts as 0
       and belongs to one site and callee. */
    uintptr_t (*route)(uintptr_t *route, uintptr_t target, uintptr_t return_address);
    /* An address at which to call `callee` the way the program would, or 0 if there is none. */
    uintptr_t (*calibration_stub)(struct callee *callee, bool is_leaf);
};

INTERNAL const struct engine *engine;

#endif
