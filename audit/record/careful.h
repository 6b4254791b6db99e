/* The general path, which can take any event. It measures its own cost and leaves it out.
   Signal-safe. */
#ifndef AUDITPROF_RECORD_CAREFUL_H
#define AUDITPROF_RECORD_CAREFUL_H

#include "record/callee.h"

/* Returns where to resume so that the return is seen, or 0 if it need not be. */
uintptr_t careful_enter(struct callee *callee, uintptr_t sp, uintptr_t return_address,
                        enum rec_mode mode);
void careful_leave(uintptr_t sp, uintptr_t real_return);

/* Around other work of the module's, to keep it out of the thread's times. */
uint64_t careful_pause(void);
void careful_resume(uint64_t paused_ticks);

#endif
