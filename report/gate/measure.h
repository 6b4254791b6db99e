/* The figures of a function that the gate can compare or limit. */
#ifndef AUDITPROF_GATE_MEASURE_H
#define AUDITPROF_GATE_MEASURE_H

#include "profile/figures.h"

#include <stddef.h>

enum measure {
    MEASURE_CALLS,
    MEASURE_BYTES,
    MEASURE_ERRORS,
    MEASURE_TOTAL,
    MEASURE_SELF,
    MEASURE_CPU,
    MEASURE_MEAN,
    MEASURE_P50,
    MEASURE_P90,
    MEASURE_P99,
    MEASURE_MAX,
    MEASURE_COUNT,
    /* Only a whole run has these. */
    MEASURE_ELAPSED = MEASURE_COUNT,
    MEASURE_PEAK,
};

static inline bool measure_is_time(enum measure measure)
{
    return measure >= MEASURE_TOTAL && measure <= MEASURE_ELAPSED;
}

/* Whether it adds up over calls, as a latency does not. */
static inline bool measure_is_sum(enum measure measure)
{
    return measure <= MEASURE_CPU;
}

/* Its column in the CSV report, such as "total_ns". */
const char *measure_key(enum measure measure);

/* For people, such as "total time". */
const char *measure_title(enum measure measure);

/* NAN if it was not measured. With no calls, the sums are 0. */
double measure_of(const struct figures *figures, enum measure measure);

/* A measure over several runs. NAN values are passed over; with no others, all three are NAN. */
struct spread {
    double least, median, most;
};

struct spread spread_of(const double *values, size_t count);

void sort_values(double *values, size_t count);

#endif
