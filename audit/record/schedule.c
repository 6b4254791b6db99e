#include "record/schedule.h"

#include "base/clock.h"
#include "base/tick.h"
#include "record/edge.h"

enum {
    RARE_CALLS = 128, /* of a function: all are timed */
    LONG_CALL_US = 1, /* and so are calls that take this long in the mean */
    /* The mean gap between timed calls is at most each of these. */
    MOST_GAP = 8192,
    FUNCTION_CALLS_PER_GAP = 16, /* so that a function has many samples while its calls are few */
    GAPS_PER_CONTEXT_CALL = 4,
    OWN_US_PER_GAP = 32,    /* so that samples go where the time does */
    THREAD_US_PER_GAP = 50, /* so that a stall's start is known to within this */

    /* A total's standard error should stay below a part of itself, a part of the thread's time, or
       a fixed time, whichever is most. */
    PARTS_OF_TOTAL = 24,
    PARTS_OF_THREAD = 64,
    TOLERATED_US = 500,

    BURST_CALLS = 9000,
    /* Bursts are a quarter of the running time apart, within these bounds. */
    LEAST_BURST_SPACING_US = 30000,
    MOST_BURST_SPACING_US = 120000,
    BURST_BACKOFF = 8,
    OUTLIER_US = 20,
    /* Past this many periods with no change, the tick no longer shows stalls. */
    MISSED_TICKS = 8,
};

/* Squares are of a unit near a nanosecond, so that they fit. */
static uint64_t in_units(int64_t ticks)
{
    unsigned shift = 63 - __builtin_clzll((uint64_t)clock_ticks_per_us / 1000 | 1);

    return MINIMUM((uint64_t)MAXIMUM(ticks, 0) >> shift, (uint64_t)INT32_MAX);
}

/* Timing one call in g leaves the total a variance of about g times the sum of squares. The largest
   square is left out, since a call that is slow only once needs no more samples. */
static uint64_t gap_for_spread(const struct thread *thread, const struct edge *edge, int64_t ticks)
{
    uint64_t error = in_units(MAXIMUM(MAXIMUM(ticks / PARTS_OF_TOTAL, clock_us(TOLERATED_US)),
                                      thread_age(thread) / PARTS_OF_THREAD));

    return error * error / (edge->squares - edge->largest_square + 1);
}

/* The limits above suit a timed call that costs a tenth of a microsecond. Among very many paths it
   misses the cache and costs ten times that, so they are relaxed while timing takes too much. */
static int64_t thrift(const struct thread *thread)
{
    enum { MANY_SLOTS = 32 << 10, PARTS_OF_PROGRAM = 8, FACTOR = 16 };
    bool is_costly = thread->record->overhead_ticks > thread_age(thread) / PARTS_OF_PROGRAM;

    return thread->slots.count > MANY_SLOTS && is_costly ? FACTOR : 1;
}

static uint64_t mean_gap(const struct thread *thread, const struct edge *edge, uint32_t weight,
                         int64_t idle_ticks)
{
    const struct rec_context *context = edge->context;
    uint32_t *function_calls = &edge->path->site->callee->function->calls;
    uint32_t earlier_calls = load_relaxed(function_calls);
    int64_t ticks = context->own_ticks + context->skipped_ticks;
    int64_t mean_ticks =
        ticks / (int64_t)(context->timed_calls + context->skipped_calls + !context->timed_calls);

    if (earlier_calls < MOST_GAP * FUNCTION_CALLS_PER_GAP)
        store_relaxed(function_calls, earlier_calls + weight);
    if (earlier_calls < RARE_CALLS || !context->timed_calls ||
        mean_ticks >= clock_us(LONG_CALL_US) * thrift(thread) ||
        (int64_t)(thread->record->last_ticks - thread->tick_ticks) >=
            MISSED_TICKS * tick_period_ticks)
        return 1;
    uint64_t gap = MINIMUM(earlier_calls / FUNCTION_CALLS_PER_GAP, MOST_GAP);
    gap = MINIMUM(gap, edge->accounted_calls * GAPS_PER_CONTEXT_CALL);
    gap = MINIMUM(gap, (uint64_t)(clock_us(OWN_US_PER_GAP) * thrift(thread) /
                                  MAXIMUM(mean_ticks - calibration_inside_ticks(), 1)));
    if (idle_ticks > clock_us(THREAD_US_PER_GAP))
        gap = MINIMUM(gap, (uint64_t)(weight * clock_us(THREAD_US_PER_GAP) / idle_ticks));
    uint64_t for_spread = gap_for_spread(thread, edge, ticks);
    return MINIMUM(gap, for_spread);
}

/* Chance keeps a program's own rhythm from biasing the choice. */
uint32_t schedule_random(struct thread *thread, uint32_t bound)
{
    thread->random ^= thread->random << 13;
    thread->random ^= thread->random >> 17;
    thread->random ^= thread->random << 5;
    return (uint32_t)((uint64_t)thread->random * bound >> 32);
}

static uint32_t calls_to_skip(struct thread *thread, struct edge *edge, uint32_t weight,
                              int64_t idle_ticks)
{
    const struct callee *callee = edge->path->site->callee;

    if (callee->pace != PACE_AS_NEEDED || clock_is_stopped || !edge->is_listed)
        return callee->pace == PACE_EVERY_CALL ? 0 : INT16_MAX;
    if (edge->burst_calls) {
        edge->burst_calls--;
        return 0;
    }
    uint32_t gap = (uint32_t)mean_gap(thread, edge, weight, idle_ticks);
    return gap > 1 ? schedule_random(thread, 2 * gap - 1) : 0;
}

uint32_t schedule_count_apart(struct edge *edge)
{
    edge_count(edge, 1, (int16_t)edge->context->count);
    edge->accounted_calls++;
    return 1;
}

uint32_t schedule_count(struct thread *thread, struct edge *edge, bool may_skip, int64_t idle_ticks)
{
    int16_t countdown = (int16_t)edge->context->count;

    if (countdown > 0 && !may_skip)
        return schedule_count_apart(edge);
    if (countdown > 0) {
        edge_count(edge, 1, (int16_t)(countdown - 1));
        return 0;
    }
    uint64_t calls = edge_calls(edge) + 1;
    uint32_t weight = MINIMUM(calls - edge->accounted_calls, (uint64_t)UINT16_MAX);
    edge->accounted_calls = calls;
    if (weight > 1 && edge->is_listed) {
        add_as_owner(&thread->record->samples, 1);
        add_as_owner(&thread->record->scattered_samples, edge != thread->latest_sample);
        thread->latest_sample = edge;
    }
    edge_count(edge, 1, (int16_t)calls_to_skip(thread, edge, weight, idle_ticks));
    return weight ? weight : 1;
}

void schedule_burst(struct thread *thread, struct edge *edge)
{
    uint64_t now = thread_now(thread) - thread->wait_ticks;

    if ((thread->next_burst_ticks && (int64_t)(now - thread->next_burst_ticks) < 0) ||
        edge->accounted_calls < MAXIMUM(edge->next_burst_calls, BURST_CALLS))
        return;
    edge->next_burst_calls = BURST_BACKOFF * (edge->accounted_calls + BURST_CALLS);
    int64_t spacing_ticks =
        MAXIMUM((thread_age(thread) - thread->wait_ticks) / 4, clock_us(LEAST_BURST_SPACING_US));
    thread->next_burst_ticks = now + MINIMUM(spacing_ticks, clock_us(MOST_BURST_SPACING_US));
    edge->burst_calls = BURST_CALLS;
    edge_count(edge, 0, 0);
}

uint32_t schedule_observe(struct thread *thread, struct edge *edge, int64_t own_ticks,
                          uint32_t weight)
{
    /* Every call that lasts a tick is seen, so none stands for more than a tick of others. */
    if (unlikely(own_ticks * weight > tick_period_ticks))
        weight = (uint32_t)MAXIMUM(tick_period_ticks / MAXIMUM(own_ticks, 1), 1);
    if (own_ticks >= tick_period_ticks || edge->path->site->callee->pace != PACE_AS_NEEDED)
        return weight;
    /* A burst speaks for all the calls before it, of which the samples may have told nothing. */
    uint64_t calls = edge->burst_calls
                         ? MINIMUM(edge->accounted_calls / BURST_CALLS, (uint64_t)MOST_GAP)
                         : weight;
    uint64_t units = in_units(own_ticks), square = units * units * calls;
    edge->squares = MINIMUM(edge->squares + square, (uint64_t)INT64_MAX);
    if (square > edge->largest_square) {
        edge->largest_square = MINIMUM(square, edge->squares);
        if (weight > 1 && own_ticks >= clock_us(OUTLIER_US))
            schedule_burst(thread, edge);
    }
    return weight;
}
