/* The slow path, which can take any call or return: those that are timed, the first from each
   place, and the first after each of the kernel's ticks. It keeps its own cost out of the thread's
   clock. Signal-safe. */
#ifndef AUDITPROF_RECORD_SLOW_H
#define AUDITPROF_RECORD_SLOW_H

#include "record/thread.h"

/* Returns where to resume so that the return is seen, or 0 if it need not be. */
uintptr_t slow_enter(struct callee *callee, const struct call *call);
/* `return_address` and `word` are the route's. */
void slow_leave(uintptr_t sp, uintptr_t return_address, uintptr_t word, uintptr_t result);

/* Around other work of the module's, to keep it out of the program's times. */
uint64_t slow_pause(void);
void slow_resume(uint64_t paused_ticks);

#endif
