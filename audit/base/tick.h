/* The kernel's timer tick, as a word in the vDSO's data that costs one load to read. A call during
   which it changed may have stalled. Signal-safe after tick_start. */
#ifndef AUDITPROF_BASE_TICK_H
#define AUDITPROF_BASE_TICK_H

#include "base/compiler.h"

/* Never NULL. The word holds the nanoseconds of a time, and so is not negative. */
INTERNAL const volatile int32_t *tick_word;
/* In the clock's ticks. 0 if the word was not found, and so never changes. */
INTERNAL int64_t tick_period_ticks;

/* After clock_measure_rate. */
void tick_start(void);

#endif
