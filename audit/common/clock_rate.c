#include "common/clock_rate.h"

/* The kernel steers its clock by up to 500 parts in a million either way, and a pair of readings
   is not quite of one moment. */
enum { STEERING_SHARE = 512, BLUR_NS = 250 };

struct span {
    uint64_t ticks, ns;
};

/* The same slope in numbers whose products fit, since the module has no floating point. */
static struct span shortened(struct span span)
{
    while ((span.ticks | span.ns) >> 32)
        span = (struct span){ span.ticks / 2, span.ns / 2 };
    return span;
}

static struct span span_between(struct rec_clock_pair from, struct rec_clock_pair to)
{
    return shortened((struct span){ to.ticks - from.ticks, to.monotonic_ns - from.monotonic_ns });
}

bool clock_rate_has_held(struct rec_clock_pair from, struct rec_clock_pair known,
                         struct rec_clock_pair now)
{
    struct span part = span_between(from, known), whole = span_between(from, now);

    if (now.monotonic_ns < known.monotonic_ns || (int64_t)(now.ticks - known.ticks) < 0 ||
        !whole.ticks)
        return false;
    uint64_t expected_ns = part.ticks * whole.ns / whole.ticks;
    uint64_t error_ns = expected_ns > part.ns ? expected_ns - part.ns : part.ns - expected_ns;
    return error_ns <= part.ns / STEERING_SHARE + BLUR_NS;
}
