#include "base/tick.h"

#include "base/clock.h"
#include "base/startup.h"
#include "base/system.h"

#include <time.h>

enum { PAGES_BELOW_VDSO = 8, SEARCHED_WORDS = 256, TRIES = 2, NS_PER_US = 1000 };

static const int32_t constant_word = 1;

const volatile int32_t *tick_word = &constant_word;
int64_t tick_period_ticks;

/* The layout is private to each kernel, but all keep the coarse time near the start of a page. */
static const volatile int32_t *find_in(const volatile int32_t *page)
{
    for (int i = 0; i < TRIES; i++) {
        int32_t ns = clock_coarse_ns();
        for (int word = 0; ns > 0 && word < SEARCHED_WORDS; word++)
            if (page[word] == ns)
                return &page[word];
        if (ns == clock_coarse_ns())
            break;
    }
    return NULL;
}

void tick_start(void)
{
    unsigned long period[2] = { 0 };

    /* An emulator has no such word, and no true times to lose. */
    if (system_ignores_advice())
        tick_period_ticks = INT64_MAX / 1024;
    if (!startup.vdso || SYSTEM_CALL(SYS_clock_getres, CLOCK_MONOTONIC_COARSE, period))
        return;
    int64_t period_ticks = (int64_t)(period[1] / NS_PER_US) * clock_ticks_per_us;
    /* Any word could be 0, so that time is waited out. */
    for (uint64_t start = clock_after();
         !clock_coarse_ns() && (int64_t)(clock_after() - start) < 2 * period_ticks;)
        continue;
    /* The nearest first, since further down another mapping could hold a copy of the time. */
    for (size_t below = 1; below <= PAGES_BELOW_VDSO; below++) {
        const void *page = (const void *)(startup.vdso - below * startup.page_bytes);
        const volatile int32_t *word = system_can_read(page) ? find_in(page) : NULL;
        if (word) {
            tick_word = word;
            tick_period_ticks = period_ticks;
            return;
        }
    }
}
