/* Log-linear latency buckets: 16 to each power of two, so a bucket's middle is within 3.2% of
   every value in it. Values below 16 have a bucket each. */
#ifndef AUDITPROF_COMMON_HISTOGRAM_H
#define AUDITPROF_COMMON_HISTOGRAM_H

#include <stdint.h>

enum {
    HISTOGRAM_ROW_BITS = 4,
    HISTOGRAM_ROW_BUCKETS = 1 << HISTOGRAM_ROW_BITS,
    HISTOGRAM_ROWS = 64 - HISTOGRAM_ROW_BITS + 1,
    HISTOGRAM_BUCKETS = HISTOGRAM_ROWS * HISTOGRAM_ROW_BUCKETS,
};

static inline unsigned histogram_bucket(uint64_t value)
{
    unsigned shift = (63 ^ __builtin_clzll(value | HISTOGRAM_ROW_BUCKETS)) - HISTOGRAM_ROW_BITS;
    return (shift << HISTOGRAM_ROW_BITS) + (unsigned)(value >> shift);
}

static inline uint64_t histogram_bucket_width(unsigned bucket)
{
    unsigned row = bucket >> HISTOGRAM_ROW_BITS;
    return (uint64_t)1 << (row ? row - 1 : 0);
}

/* The smallest value in the bucket. */
static inline uint64_t histogram_bucket_floor(unsigned bucket)
{
    if (bucket < HISTOGRAM_ROW_BUCKETS)
        return bucket;
    return (HISTOGRAM_ROW_BUCKETS + bucket % HISTOGRAM_ROW_BUCKETS) *
           histogram_bucket_width(bucket);
}

#endif
