#include "base/clock.h"

#include "base/system.h"
#include "base/text.h"
#include "base/vdso.h"

#include <time.h>

enum rec_clock clock_kind;
bool clock_is_stopped;
bool clock_uses_counter;
int64_t clock_ticks_per_us;

struct wide_time {
    int64_t seconds, nanoseconds;
};

static int (*vdso_clock)(int clock, struct wide_time *time);

static struct rec_clock_pair first_pair;

/* The kernel drops a counter from this list once it has seen it drift. */
static bool kernel_trusts_counter(void)
{
    char sources[128];

    if (!*ARCH_COUNTER_SOURCE)
        return true;
    long length =
        system_read_file("/sys/devices/system/clocksource/clocksource0/available_clocksource",
                         sources, sizeof sources);
    if (length <= 0)
        return false;
    sources[length - 1] = ' ';
    return text_is_among(ARCH_COUNTER_SOURCE, sources);
}

void clock_start(void)
{
    const char *name = sizeof(long) == 8 ? "__vdso_clock_gettime" : "__vdso_clock_gettime64";
    uintptr_t function = vdso_function(name);

    vdso_clock =
        (__typeof__(vdso_clock))(function ? function : vdso_function("__kernel_clock_gettime"));
    clock_uses_counter = ARCH_HAS_COUNTER && kernel_trusts_counter();
    clock_kind = clock_uses_counter ? REC_CLOCK_COUNTER
                 : vdso_clock       ? REC_CLOCK_VDSO
                                    : REC_CLOCK_SYSCALL;
    first_pair = clock_pair();
}

void clock_measure_rate(void)
{
    struct rec_clock_pair now = clock_pair();
    uint64_t ns = now.monotonic_ns - first_pair.monotonic_ns;

    clock_ticks_per_us = (int64_t)((now.ticks - first_pair.ticks) * 1000 / (ns | 1) | 1);
}

int32_t clock_coarse_ns(void)
{
    struct wide_time time = { .nanoseconds = -1 };

    if (vdso_clock)
        vdso_clock(CLOCK_MONOTONIC_COARSE, &time);
    return (int32_t)time.nanoseconds;
}

void clock_stop(void)
{
    store_relaxed(&clock_is_stopped, true);
    store_relaxed(&clock_uses_counter, false);
}

/* Time since boot fits in these, which spares a 32-bit machine a wide multiplication. */
ALWAYS_INLINE uint64_t to_ns(uint32_t seconds, uint32_t nanoseconds)
{
    return seconds * UINT64_C(1000000000) + nanoseconds;
}

ALWAYS_INLINE uint64_t monotonic_ns(void)
{
    struct wide_time time;

    if (vdso_clock) {
        vdso_clock(CLOCK_MONOTONIC, &time);
        return to_ns(time.seconds, time.nanoseconds);
    }
    if (ARCH_HAS_COUNTER)
        return system_time_ns(CLOCK_MONOTONIC);
    /* No need to look for a sandbox, which stops such a clock. */
    unsigned long narrow_time[2] = { 0 };
    arch_syscall(SYS_clock_gettime, CLOCK_MONOTONIC, (long)narrow_time, 0, 0, 0, 0);
    return to_ns(narrow_time[0], narrow_time[1]);
}

uint64_t clock_from_kernel(void)
{
    return clock_is_stopped ? 0 : monotonic_ns() << ARCH_COUNTER_SHIFT;
}

/* The tightest of a few tries, since the first is cold and any may be interrupted. */
struct rec_clock_pair clock_pair(void)
{
    struct rec_clock_pair best = { 0 };
    uint64_t least_ticks = UINT64_MAX;

    if (!clock_uses_counter) {
        uint64_t ticks = clock_from_kernel();
        return (struct rec_clock_pair){ ticks, ticks >> ARCH_COUNTER_SHIFT };
    }
    for (int i = 0; i < 3; i++) {
        uint64_t before = clock_fenced();
        uint64_t ns = monotonic_ns();
        uint64_t ticks = clock_fenced() - before;
        if (ticks < least_ticks) {
            least_ticks = ticks;
            best = (struct rec_clock_pair){ before + ticks / 2, ns };
        }
    }
    return best;
}

/* A reading takes longer than a fine clock's step, so this compares spans of many lengths: they
   differ by whole steps. A scaled counter wobbles by one count, which is no step if spans also
   differ by much more and by nothing in between. */
uint64_t clock_measure_step(void)
{
    enum { SPANS = 24, COUNT = 1 << ARCH_COUNTER_SHIFT };
    uint64_t spans[SPANS] = { 0 }, step = UINT64_MAX;

    for (int i = 1; i < SPANS; i++) {
        uint64_t start = clock_fenced();
        for (volatile int turn = 0; turn < i * 5; turn++)
            ;
        spans[i] = clock_fenced() - start;
    }
    for (int i = 1; i < SPANS; i++) {
        if (spans[i] <= COUNT)
            return COUNT;
        for (int j = 0; j < SPANS; j++)
            if (spans[i] > spans[j] + COUNT)
                step = MINIMUM(step, spans[i] - spans[j]);
    }
    return step <= 2 * COUNT ? COUNT : step;
}
