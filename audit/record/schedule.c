#include "record/schedule.h"

enum {
    BURST_EVENTS = 14,
    COLD_EVENTS = 4,
    /* In careful costs, of which a burst takes about thirty. */
    BURST_SPACING = 2048,
    /* Unused bursts are saved up, so that a loop that has just begun learns its costs at once. */
    SAVED_BURSTS = 24,
    /* The calls next to a burst are not typical. */
    LEAST_CALLS_BETWEEN_BURSTS = BURST_EVENTS / 2 + 3,
    FIRST_REHEARSALS = 16,
    REHEARSALS = 4,
    CAREFUL_FIRST_CALLS = 2,
    FIRST_GAP = 8,
    MOST_GAP_BITS = 9,
    MOST_CALLS_BETWEEN_READINGS = 1 << 16,

    /* In either timing mode, a function's first calls are all measured carefully. */
    RARE_CALLS = 128,

    /* Sampling. */
    /* Once a function has this many, its further contexts make do with fewer. */
    PLENTY_OF_SAMPLES = 4096,
    FEW_CALLS = 4,
    MOST_CALLS_BETWEEN_SAMPLES = 2048,
    /* In careful costs. Calls with this much self time are always timed. */
    SAMPLE_SPACING = 256,
};

/* At least 1 and at most `most`. Chance keeps a program's own rhythm from biasing the choice. */
static uint32_t random_gap(struct lane *lane, uint64_t most)
{
    lane->random ^= lane->random << 13;
    lane->random ^= lane->random >> 17;
    lane->random ^= lane->random << 5;
    return 1 + (uint32_t)((lane->random * most) >> 32);
}

static void start_burst_if_due(struct lane *lane, uint32_t events)
{
    uint64_t now = lane->timeline.record->last_ticks;
    int64_t spacing_ticks = (int64_t)timeline_unit_ticks(&lane->timeline) * BURST_SPACING;
    int64_t saved_ticks = (int64_t)(now - lane->next_burst_ticks);

    if (lane->burst_events || saved_ticks < 0)
        return;
    lane->burst_events = events;
    lane->next_burst_ticks =
        now - MINIMUM(saved_ticks, SAVED_BURSTS * spacing_ticks) + spacing_ticks;
}

/* Returns how many careful measurements the function had before this one. */
static uint32_t count_sample(const struct edge *edge)
{
    uint32_t *samples = &edge->callee->function->samples, before = load_relaxed(samples);

    if (before < PLENTY_OF_SAMPLES)
        store_relaxed(samples, before + 1);
    return before;
}

static uint64_t most_calls_between_samples(const struct lane *lane, const struct edge *edge)
{
    const struct rec_context *context = edge->context;
    bool has_plenty = count_sample(edge) >= PLENTY_OF_SAMPLES;

    if (context->calls < (has_plenty ? FEW_CALLS : RARE_CALLS) || !context->timed_calls)
        return 1;
    int64_t self_ticks = context->returned_ticks - context->nested_ticks;
    uint64_t mean_ticks = (uint64_t)MAXIMUM(self_ticks, 0) / context->timed_calls;
    uint64_t by_time =
        (uint64_t)timeline_unit_ticks(&lane->timeline) * SAMPLE_SPACING / (mean_ticks + 1);
    uint64_t by_count = MINIMUM(context->calls / (has_plenty ? 2 : 16), MOST_CALLS_BETWEEN_SAMPLES);
    return MINIMUM(by_time, by_count);
}

void schedule_next(struct lane *lane, struct edge *edge, enum rec_mode mode)
{
    uint64_t calls = edge->context->calls, gap;

    if (mode == REC_MODE_COUNT) {
        /* Only to keep the thread's running time fresh. */
        gap = MINIMUM(calls * 4, MOST_CALLS_BETWEEN_READINGS);
    } else if (mode == REC_MODE_SAMPLE) {
        gap = random_gap(lane, most_calls_between_samples(lane, edge));
        start_burst_if_due(lane, 1); /* for its rehearsals */
    } else if (count_sample(edge) < RARE_CALLS || calls < CAREFUL_FIRST_CALLS) {
        gap = 1;
    } else {
        gap = LEAST_CALLS_BETWEEN_BURSTS + random_gap(lane, FIRST_GAP << edge->gap_bits);
        edge->gap_bits = MINIMUM(edge->gap_bits + 1, MOST_GAP_BITS);
        start_burst_if_due(lane, BURST_EVENTS);
    }
    edge->careful_at = calls + gap;
}

bool schedule_is_learning(const struct lane *lane)
{
    return lane->burst_events && lane->burst_events <= BURST_EVENTS - COLD_EVENTS;
}

unsigned schedule_finish_event(struct lane *lane)
{
    if (!lane->has_rehearsed) {
        lane->has_rehearsed = true;
        return FIRST_REHEARSALS;
    }
    return lane->burst_events && !--lane->burst_events ? REHEARSALS : 0;
}
