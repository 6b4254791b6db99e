/* The clock, in ticks whose length the reporter works out later. Signal-safe after clock_start. */
#ifndef AUDITPROF_BASE_CLOCK_H
#define AUDITPROF_BASE_CLOCK_H

#include "arch/arch.h"
#include "base/compiler.h"
#include "common/recording.h"

INTERNAL enum rec_clock clock_kind;
INTERNAL bool clock_is_stopped;
INTERNAL bool clock_uses_counter;
/* Rough, and only for the recorder's own decisions. */
INTERNAL int64_t clock_ticks_per_us;

void clock_start(void);
/* Some tens of microseconds after clock_start. */
void clock_measure_rate(void);
/* For when reading it would kill the process. From then on it reads 0. */
void clock_stop(void);
uint64_t clock_from_kernel(void);
struct rec_clock_pair clock_pair(void);
uint64_t clock_measure_step(void);
/* The nanoseconds of CLOCK_MONOTONIC_COARSE, or -1 without a vDSO. */
int32_t clock_coarse_ns(void);

/* Waits for earlier instructions, but may overlap with later ones. */
ALWAYS_INLINE uint64_t clock_after(void)
{
    if (!ARCH_HAS_COUNTER || unlikely(!clock_uses_counter))
        return clock_from_kernel();
    arch_fence();
    return arch_counter() << ARCH_COUNTER_SHIFT;
}

/* Holds back later ones too. */
ALWAYS_INLINE uint64_t clock_fenced(void)
{
    uint64_t ticks = clock_after();

    arch_fence();
    return ticks;
}

static inline int64_t clock_us(int64_t microseconds)
{
    return microseconds * clock_ticks_per_us;
}

#endif
