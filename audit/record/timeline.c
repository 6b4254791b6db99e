#include "record/timeline.h"

enum {
    FRACTION_BITS = 8,
    SEED_SAMPLES = 3,          /* the least of them starts the mean */
    REHEARSAL_MEMORY_BITS = 5, /* short, since a busy sibling core changes the cost at once */
    STRETCH_MEMORY_BITS = 9,
    SETTLED_SAMPLES = 128,
    /* Lengths are in eighths of the careful cost. */
    LONG_LENGTH = 16,
    SHORT_LENGTH = 10,
    LONGEST_LENGTH = 128,
    MOST_COST_TICKS = 1 << 26,
};

static int64_t clamp(int64_t value, int64_t bound)
{
    return MAXIMUM(-bound, MINIMUM(value, bound));
}

/* A mean of all samples at first, and later of about the last 2^memory_bits. */
static unsigned weight_bits(unsigned samples, unsigned memory_bits)
{
    unsigned bits = 31 - __builtin_clz(samples | 1);
    return MINIMUM(bits, memory_bits);
}

/* Interrupts and cache misses make outliers. Clamping them symmetrically keeps a mean unbiased, as
   long as the clock's own steps pass untouched. */
static int64_t outlier_ticks(const struct timeline *timeline)
{
    return (int64_t)timeline_unit_ticks(timeline) / 2 + 2 * (int64_t)timeline->step_ticks;
}

int64_t timeline_arrive(struct timeline *timeline, enum event event, uint64_t ticks)
{
    int64_t span_ticks = (int64_t)(ticks - timeline->record->last_ticks);
    int64_t cost_ticks = timeline->careful[event].ticks;

    /* A signal handler has recorded events since the reading. */
    if (span_ticks < 0)
        return 0;
    if (event == EVENT_RETURN)
        cost_ticks -= timeline->plain_call_ticks;
    for (int kind = 0; kind < UNTIMED_KINDS; kind++) {
        struct untimed_calls *untimed = &timeline->untimed[kind];
        cost_ticks += (int64_t)untimed->calls * untimed->cost_ticks;
        untimed->calls = 0;
    }
    timeline_advance(timeline, ticks, cost_ticks);
    return span_ticks - cost_ticks;
}

void timeline_rehearsed(struct timeline *timeline, enum event event, uint64_t ticks)
{
    struct rehearsed_cost *cost = &timeline->careful[event];
    int64_t span_ticks = clamp((int64_t)(ticks - timeline->record->last_ticks), MOST_COST_TICKS);
    int64_t error = span_ticks * (1 << FRACTION_BITS) - cost->fine_ticks;

    if (timeline->is_rehearsal_cold) {
        timeline->is_rehearsal_cold = event == EVENT_ENTRY;
        return;
    }
    cost->samples += cost->samples < UINT16_MAX;
    if (cost->samples > SEED_SAMPLES)
        cost->fine_ticks += clamp(error, outlier_ticks(timeline) << FRACTION_BITS) >>
                            weight_bits(cost->samples - SEED_SAMPLES + 1, REHEARSAL_MEMORY_BITS);
    else if (cost->samples == 1 || error < 0)
        cost->fine_ticks += error;
    cost->ticks = (int32_t)(cost->fine_ticks >> FRACTION_BITS);
}

void timeline_copy_costs(struct timeline *to, const struct timeline *from)
{
    struct rec_thread *record = to->record;

    *to = *from;
    to->record = record;
}

void timeline_start_stretch(const struct timeline *timeline, struct stretch *stretch)
{
    *stretch = (struct stretch){ .cost_ticks = timeline_unit_ticks(timeline) / 3 };
}

static void choose_fence(const struct timeline *timeline, struct stretch *stretch,
                         int64_t true_ticks)
{
    uint32_t eighth_ticks = timeline_unit_ticks(timeline) / 8 + 1;
    uint32_t length = (uint32_t)MAXIMUM(0, MINIMUM(true_ticks, INT32_MAX)) / eighth_ticks;

    stretch->length = (stretch->length * 7 + MINIMUM(length, LONGEST_LENGTH) + 4) / 8;
    if (stretch->needs_fence ? stretch->length < SHORT_LENGTH : stretch->length > LONG_LENGTH) {
        stretch->needs_fence = !stretch->needs_fence;
        stretch->cost_ticks = timeline_unit_ticks(timeline) / 3;
        stretch->quick_ticks = stretch->samples = 0;
    }
}

void timeline_learn(const struct timeline *timeline, struct stretch *stretch, int64_t true_ticks)
{
    choose_fence(timeline, stretch, true_ticks);
    if (!stretch->quick_ticks)
        return;
    int32_t error = (int32_t)(stretch->quick_ticks - (uint32_t)true_ticks - stretch->cost_ticks);
    /* With enough samples, a cache miss that only quick readings see here must count too. */
    int64_t bound_ticks = outlier_ticks(timeline) * (stretch->samples > SETTLED_SAMPLES ? 4 : 1);
    int64_t sum = stretch->remainder_ticks + clamp(error, bound_ticks);

    stretch->samples += stretch->samples < UINT16_MAX;
    unsigned bits = weight_bits(stretch->samples / 2 + 4, STRETCH_MEMORY_BITS);
    stretch->remainder_ticks = (int16_t)(sum & ((1 << bits) - 1));
    stretch->cost_ticks = (int32_t)clamp(stretch->cost_ticks + (sum >> bits),
                                         4 * (int64_t)timeline_unit_ticks(timeline));
}
