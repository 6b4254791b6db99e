/* Hands out stubs. They are never taken back. Signal-safe. */
#ifndef AUDITPROF_STUBS_POOL_H
#define AUDITPROF_STUBS_POOL_H

#include "record/engine.h"

/* Keeps the unused return stubs from counting as data, and from being locked into memory. */
void stubs_start(void);

/* Takes the unused stubs out of the address space. Nothing may be mapped until stubs_remap_spare,
   since the loader and unwinders take the gaps for the module's. */
void stubs_unmap_spare(void);
void stubs_remap_spare(void);

/* Makes the callee's entry stub run `handler`, and returns it, or 0 if none can be had. `owned`
   starts as 0 and remembers the stub. */
uintptr_t stubs_entry(uintptr_t *owned, struct callee *callee, callee_handler *handler);

/* Where a call really returns to. Differs from `return_address` after a tail call. */
uintptr_t stubs_real_return(uintptr_t return_address);

/* These are the engine's functions of the same names. */
const struct return_cell *stubs_route_at(uintptr_t return_address);
uintptr_t stubs_route(uintptr_t *owned, uintptr_t target, uintptr_t return_address, uintptr_t word);
void stubs_expect_no_system_calls(void);

#endif
