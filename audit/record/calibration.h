/* Measures what the recorder adds to a call, by calling an empty function through it. The reporter
   takes that out. Signal-safe. */
#ifndef AUDITPROF_RECORD_CALIBRATION_H
#define AUDITPROF_RECORD_CALIBRATION_H

#include "record/thread.h"

INTERNAL uint64_t calibration_due_ticks;

/* The thread state is held for an event at `sp`, and is free during the calls, as it is for real
   ones. The thread's clock is left as it was. */
void calibration_run(struct thread *thread, uintptr_t sp);

/* Gives a forked child's recording its parent's costs. */
void calibration_share(void);

#endif
