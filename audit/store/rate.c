#include "store/rate.h"

#include "base/clock.h"
#include "base/system.h"
#include "common/clock_rate.h"
#include "store/header.h"

#include <time.h>

enum { FRESH_SPAN_NS = 200000 };

static uint64_t due_ticks;

/* No slope may span a jump, so this measures a new one, which later readings will lengthen. */
static struct rec_clock_pair start_afresh(struct rec_clock_pair from)
{
    struct rec_clock_pair to = from;

    while (to.monotonic_ns && to.monotonic_ns - from.monotonic_ns < FRESH_SPAN_NS)
        to = clock_pair();
    store_header->rate_from = from;
    store_header->time_namespace = 1;
    store_header->unix_offset_ns = 0;
    return to;
}

void rate_measure(void)
{
    static bool is_measuring;

    if (store_is_borrowed || clock_is_stopped || system_is_sealed() ||
        __atomic_exchange_n(&is_measuring, true, __ATOMIC_ACQUIRE))
        return;
    uint32_t spare = !store_header->rate_index;
    struct rec_clock_pair known = store_header->rate_to[!spare], now = clock_pair();
    if (known.monotonic_ns && !clock_rate_has_held(store_header->rate_from, known, now))
        now = start_afresh(now);
    if (!store_header->unix_offset_ns)
        store_header->unix_offset_ns = system_time_ns(CLOCK_REALTIME) - now.monotonic_ns;
    store_header->rate_to[spare] = now;
    store_release(&store_header->rate_index, spare);
    store_relaxed(&due_ticks, now.ticks + (now.ticks - store_header->rate_from.ticks));
    store_release(&is_measuring, false);
}

void rate_measure_if_due(uint64_t now_ticks)
{
    if ((int64_t)(now_ticks - load_relaxed(&due_ticks)) > 0)
        rate_measure();
}

void rate_mark_end(bool is_exit)
{
    if (store_is_borrowed)
        return;
    rate_measure();
    if (!clock_is_stopped)
        store_relaxed(&store_header->end_ticks, clock_fenced());
    if (is_exit)
        store_set_flag(REC_EXITED);
}
