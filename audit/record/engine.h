/* What feeds the recorder: stubs, or the loader's PLT hooks. Each module defines one engine, and
   hands it down as it starts. */
#ifndef AUDITPROF_RECORD_ENGINE_H
#define AUDITPROF_RECORD_ENGINE_H

#include "record/callee.h"

struct binding;
struct object;

/* A route's word says what its return is to do. With neither bit, it is the key of the caller's
   path, which the fast path puts back. */
enum {
    ROUTE_TIMED = 1,        /* added to the site, or to 0: there is a frame to close */
    ROUTE_NEEDS_RESULT = 2, /* added to the path of the caller and site */
};

struct engine {
    enum rec_engine kind;

    /* Before the recording is made. Returns false after a warning. */
    bool (*start)(void);
    /* Before the object is relocated. */
    void (*object_opened)(struct object *object);
    /* Gets what it would need system calls for later. */
    void (*expect_no_system_calls)(void);
    /* Take unused address space away, and put it back. Only for an engine that lets watchers wrap a
       function. */
    void (*unmap_spare)(void);
    void (*remap_spare)(void);

    /* The address to call in the function's place. 0 for NULL, or if there is none. */
    uintptr_t (*stub_for)(struct binding *binding);
    /* Makes the entry of a function, `bytes` long, lead to its binding's stub. Returns NULL, or why
       it could not. Code may stay writable until `finish_patching`. Under the loader's lock. */
    const char *(*patch_entry)(struct binding *binding, size_t bytes);
    void (*finish_patching)(void);

    /* The return stub that an address returns into, or NULL. Only a tail call is entered so. */
    const struct return_cell *(*route_at)(uintptr_t return_address);
    /* Where to resume so that the call's return is seen, or 0 if it cannot be. `owned` starts as 0
       and belongs to one route. */
    uintptr_t (*route)(uintptr_t *owned, uintptr_t target, uintptr_t return_address,
                       uintptr_t word);
    /* An address at which to call `callee` the way the program would, or 0 if there is none. */
    uintptr_t (*calibration_stub)(uintptr_t *owned, struct callee *callee);
};

INTERNAL const struct engine *engine;

#endif
