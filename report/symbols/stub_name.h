/* Tells by their symbols the stubs that linkers and compilers put between a call and its target:
   thunks to code that is out of a branch's range, and retpolines. */
#ifndef AUDITPROF_SYMBOLS_STUB_NAME_H
#define AUDITPROF_SYMBOLS_STUB_NAME_H

#include "symbols/store.h"

/* The function that a stub leads to, or "" if that is in a register. NULL if `name` is no stub. */
const char *stub_name_target(struct store *store, unsigned machine, const char *name);

#endif
