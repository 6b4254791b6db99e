/* What the fast path adds for a function with facts. Signal-safe. */
#ifndef AUDITPROF_RECORD_OBSERVE_H
#define AUDITPROF_RECORD_OBSERVE_H

#include "record/thread.h"

/* On entry, after the call was counted. Returns the function. */
ARCH_KEEPS_REGISTERS uintptr_t observe_arguments(uintptr_t first, uintptr_t second, uintptr_t third,
                                                 uintptr_t fourth);

/* For a route with ROUTE_NEEDS_RESULT. Returns false if the return needs slow_leave. */
ARCH_KEEPS_REGISTERS bool observe_result(uintptr_t word, uintptr_t result);

#endif
