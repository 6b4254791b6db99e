/* Lets mlockall succeed although the module's address space counts against the program's limit. */
#ifndef AUDITPROF_STUBS_LOCKING_H
#define AUDITPROF_STUBS_LOCKING_H

#include "record/callee.h"

/* For a call to mlockall that would go on at `resume`. Returns where it is to go on instead. */
uintptr_t locking_make_room(const struct callee *callee, struct arch_call *call, uintptr_t resume);

#endif
