/* A sparse histogram of call durations in ns, with 64 buckets to each power of two: fine enough to
   add under 1% to the error of the recording's own buckets. Empty when zeroed. */
#ifndef AUDITPROF_PROFILE_LATENCY_H
#define AUDITPROF_PROFILE_LATENCY_H

#include <stdint.h>

enum {
    LATENCY_OCTAVE_BITS = 6,
    LATENCY_BUCKETS = (65 - LATENCY_OCTAVE_BITS) << LATENCY_OCTAVE_BITS
};

struct latency_bin {
    uint64_t calls;
    uint32_t bucket;
};

struct latency {
    struct latency_bin *items; /* by rising bucket; none is empty */
    uint32_t count, capacity;
};

uint32_t latency_bucket(uint64_t ns);

/* The middle of the bucket. */
uint64_t latency_bucket_ns(uint32_t bucket);

void latency_add(struct latency *latency, uint32_t bucket, uint64_t calls);
void latency_merge(struct latency *latency, const struct latency *other);

/* Takes out the calls of an earlier state of the same histogram. */
void latency_subtract(struct latency *latency, const struct latency *earlier);

uint64_t latency_calls(const struct latency *latency);

/* Makes the weights of samples add up to the calls that they stand for. No bin becomes empty. */
void latency_scale_to(struct latency *latency, uint64_t calls);

/* The least duration that `fraction` of the calls do not exceed; 0 with no calls. */
uint64_t latency_quantile_ns(const struct latency *latency, double fraction);

void latency_free(struct latency *latency);

#endif
