/* Where a return stub enters the slow path. Signal-safe. */
#ifndef AUDITPROF_STUBS_LEAVE_H
#define AUDITPROF_STUBS_LEAVE_H

#include "arch/arch.h"

/* Called by arch_leave_thunk. */
void leave_slowly(struct arch_call *call);

#endif
