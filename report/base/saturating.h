/* Arithmetic that stops at its bounds. */
#ifndef AUDITPROF_BASE_SATURATING_H
#define AUDITPROF_BASE_SATURATING_H

#include <stdint.h>

/* Sums stop at INT64_MAX, so that a forged file cannot wrap them. */
static inline uint64_t saturating_sum(uint64_t a, uint64_t b)
{
    return a > INT64_MAX || b > INT64_MAX - a ? INT64_MAX : a + b;
}

static inline uint64_t saturating_difference(uint64_t a, uint64_t b)
{
    return a > b ? a - b : 0;
}

/* To the nearest integer from 0 to INT64_MAX. */
static inline uint64_t saturating_round(double value)
{
    return value >= 0x1p63 ? INT64_MAX : value > 0 ? (uint64_t)(value + 0.5) : 0;
}

#endif
