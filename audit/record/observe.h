/* What the fast path adds as a function with facts returns. Signal-safe. */
#ifndef AUDITPROF_RECORD_OBSERVE_H
#define AUDITPROF_RECORD_OBSERVE_H

#include "record/thread.h"

/* For a route with ROUTE_NEEDS_RESULT. Returns false if the return needs slow_leave. */
ARCH_KEEPS_REGISTERS bool observe_result(uintptr_t word, uintptr_t result);

#endif
