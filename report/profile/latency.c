#include "profile/latency.h"

#include "base/memory.h"
#include "base/saturating.h"

#include <math.h>
#include <string.h>

enum { OCTAVE_BUCKETS = 1 << LATENCY_OCTAVE_BITS };

uint32_t latency_bucket(uint64_t ns)
{
    unsigned shift = 63 - __builtin_clzll(ns | OCTAVE_BUCKETS) - LATENCY_OCTAVE_BITS;
    return (shift << LATENCY_OCTAVE_BITS) + (uint32_t)(ns >> shift);
}

uint64_t latency_bucket_ns(uint32_t bucket)
{
    if (bucket < OCTAVE_BUCKETS)
        return bucket;
    uint64_t width = (uint64_t)1 << (bucket / OCTAVE_BUCKETS - 1);
    return (OCTAVE_BUCKETS + bucket % OCTAVE_BUCKETS) * width + width / 2;
}

/* The first bin that is not below the bucket. */
static uint32_t find_bin(const struct latency *latency, uint32_t bucket)
{
    if (!latency->count || latency->items[latency->count - 1].bucket < bucket)
        return latency->count;
    /* With no branch on the comparison, which nothing could predict. */
    uint32_t low = 0;
    for (uint32_t left = latency->count; left > 1; left -= left / 2)
        low += latency->items[low + left / 2 - 1].bucket < bucket ? left / 2 : 0;
    return low;
}

static void reserve(struct latency *latency, uint32_t capacity)
{
    latency->items = reallocate(latency->items, capacity, sizeof *latency->items);
    latency->capacity = capacity;
}

void latency_add(struct latency *latency, uint32_t bucket, uint64_t calls)
{
    if (!calls)
        return;
    uint32_t at = find_bin(latency, bucket);
    if (at == latency->count || latency->items[at].bucket != bucket) {
        if (latency->count == latency->capacity)
            reserve(latency, 2 * latency->count + 1);
        memmove(&latency->items[at + 1], &latency->items[at],
                (latency->count++ - at) * sizeof *latency->items);
        latency->items[at] = (struct latency_bin){ .bucket = bucket };
    }
    latency->items[at].calls = saturating_sum(latency->items[at].calls, calls);
}

/* How many of the other's buckets it lacks. */
static uint32_t count_missing(const struct latency *latency, const struct latency *other)
{
    uint32_t missing = other->count, j = 0;
    for (uint32_t i = find_bin(latency, other->items[0].bucket);
         i < latency->count && j < other->count;) {
        uint32_t own = latency->items[i].bucket, others = other->items[j].bucket;
        missing -= own == others;
        i += own <= others;
        j += own >= others;
    }
    return missing;
}

void latency_merge(struct latency *latency, const struct latency *other)
{
    /* A few searches are quicker than a pass over a long histogram. */
    if (other->count <= latency->count / 16) {
        for (uint32_t i = 0; i < other->count; i++)
            latency_add(latency, other->items[i].bucket, other->items[i].calls);
        return;
    }
    uint32_t own = latency->count;
    latency->count += count_missing(latency, other);
    if (latency->count > latency->capacity)
        reserve(latency, latency->count + own / 2);
    /* From the end, so that no bin is overwritten before it has moved. */
    for (uint32_t left = other->count, to = latency->count; left; left--) {
        struct latency_bin bin = other->items[left - 1];
        while (own && latency->items[own - 1].bucket > bin.bucket)
            latency->items[--to] = latency->items[--own];
        if (own && latency->items[own - 1].bucket == bin.bucket)
            bin.calls = saturating_sum(bin.calls, latency->items[--own].calls);
        latency->items[--to] = bin;
    }
}

/* Returns how many of the calls the bucket did not have. */
static uint64_t take(struct latency *latency, uint32_t bucket, uint64_t calls)
{
    uint32_t at = find_bin(latency, bucket);
    if (at == latency->count || latency->items[at].bucket != bucket)
        return calls;
    uint64_t held = latency->items[at].calls;
    latency->items[at].calls = saturating_difference(held, calls);
    return saturating_difference(calls, held);
}

void latency_subtract(struct latency *latency, const struct latency *earlier)
{
    /* The clock's rate and the profiler's cost are known better as a run goes on, which moves
       calls to other buckets. Those that are missing are taken from the nearest. */
    uint64_t *moved = allocate(earlier->count, sizeof *moved);
    for (uint32_t i = 0; i < earlier->count; i++)
        moved[i] = take(latency, earlier->items[i].bucket, earlier->items[i].calls);
    bool any_left = true;
    for (uint32_t distance = 1; any_left && distance < LATENCY_BUCKETS; distance++) {
        any_left = false;
        for (uint32_t i = 0; i < earlier->count; i++) {
            uint32_t bucket = earlier->items[i].bucket;
            if (moved[i])
                moved[i] =
                    take(latency, bucket + distance, take(latency, bucket - distance, moved[i]));
            any_left |= moved[i] != 0;
        }
    }
    free(moved);

    uint32_t kept = 0;
    for (uint32_t i = 0; i < latency->count; i++)
        if (latency->items[i].calls)
            latency->items[kept++] = latency->items[i];
    latency->count = kept;
}

uint64_t latency_calls(const struct latency *latency)
{
    uint64_t calls = 0;
    for (uint32_t i = 0; i < latency->count; i++)
        calls = saturating_sum(calls, latency->items[i].calls);
    return calls;
}

void latency_scale_to(struct latency *latency, uint64_t calls)
{
    double held = (double)latency_calls(latency), seen = 0, given = 0;
    ARRAY_EACH (bin, *latency) {
        seen += (double)bin->calls;
        bin->calls = saturating_round(fmax(seen / held * (double)calls - given, 1));
        given += (double)bin->calls;
    }
}

uint64_t latency_quantile_ns(const struct latency *latency, double fraction)
{
    /* 0.9 times 10 must be rank 9, whichever way the product rounds. */
    double rank = ceil(fraction * (double)latency_calls(latency) * (1 - 1e-14));
    uint64_t passed = 0;
    for (uint32_t i = 0; i < latency->count; i++) {
        passed = saturating_sum(passed, latency->items[i].calls);
        if ((double)passed >= rank)
            return latency_bucket_ns(latency->items[i].bucket);
    }
    return 0;
}

void latency_free(struct latency *latency)
{
    ARRAY_FREE(*latency);
}
