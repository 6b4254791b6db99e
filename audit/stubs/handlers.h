/* Connects bindings to entry stubs. Signal-safe. */
#ifndef AUDITPROF_STUBS_HANDLERS_H
#define AUDITPROF_STUBS_HANDLERS_H

#include "loader/binding.h"

/* The address to call in the function's place. 0 for NULL, or if no stub can be had, which the
   recording then says. */
uintptr_t binding_stub(struct binding *binding);

uintptr_t handlers_calibration_stub(uintptr_t *owned, struct callee *callee);

#endif
