/* The clock, in ticks whose length the reporter works out later. Signal-safe after clock_start. */
#ifndef AUDITPROF_BASE_CLOCK_H
#define AUDITPROF_BASE_CLOCK_H

#include "arch/arch.h"
#include "base/compiler.h"
#include "common/recording.h"

INTERNAL enum rec_clock clock_kind;
INTERNAL bool clock_is_stopped;
INTERNAL bool clock_uses_counter;

void clock_start(void);
/* For when reading it would kill the process. From then on it reads 0. */
void clock_stop(void);
uint64_t clock_from_kernel(void);
struct rec_clock_pair clock_pair(void);
uint64_t clock_measure_step(void);

/* Neither earlier nor later instructions overlap with this reading. */
ALWAYS_INLINE uint64_t clock_fenced(void)
{
    if (!ARCH_HAS_COUNTER || unlikely(!clock_uses_counter))
        return clock_from_kernel();
    arch_fence();
    uint64_t ticks = arch_counter() << ARCH_COUNTER_SHIFT;
    arch_fence();
    return ticks;
}

static inline bool clock_can_be_quick(void)
{
    return ARCH_HAS_COUNTER ? clock_uses_counter : !clock_is_stopped;
}

/* Only if clock_can_be_quick. */
ALWAYS_INLINE uint64_t clock_quick(bool after_earlier_instructions)
{
    if (!ARCH_HAS_COUNTER)
        return clock_from_kernel();
    if (unlikely(after_earlier_instructions))
        arch_fence();
    return arch_counter() << ARCH_COUNTER_SHIFT;
}

#endif
