#include "gate/measure.h"

#include "base/memory.h"

#include <math.h>

static const struct {
    const char *key, *title;
    double quantile;
} measures[] = {
    [MEASURE_CALLS] = { "calls", "calls", 0 },
    [MEASURE_BYTES] = { "bytes", "bytes", 0 },
    [MEASURE_ERRORS] = { "errors", "errors", 0 },
    [MEASURE_TOTAL] = { "total_ns", "total time", 0 },
    [MEASURE_SELF] = { "self_ns", "self time", 0 },
    [MEASURE_CPU] = { "cpu_ns", "processor time", 0 },
    [MEASURE_MEAN] = { "mean_ns", "mean", 0 },
    [MEASURE_P50] = { "p50_ns", "p50", 0.5 },
    [MEASURE_P90] = { "p90_ns", "p90", 0.9 },
    [MEASURE_P99] = { "p99_ns", "p99", 0.99 },
    [MEASURE_MAX] = { "max_ns", "longest call", 0 },
    [MEASURE_ELAPSED] = { "elapsed_ns", "elapsed time", 0 },
    [MEASURE_PEAK] = { "peak_bytes", "peak memory", 0 },
};

const char *measure_key(enum measure measure)
{
    return measures[measure].key;
}

const char *measure_title(enum measure measure)
{
    return measures[measure].title;
}

static double sum_if_measured(const struct figures *figures, uint32_t flags, uint64_t sum)
{
    return figures->calls && (figures->flags & flags) != flags ? NAN : (double)sum;
}

double measure_of(const struct figures *figures, enum measure measure)
{
    switch (measure) {
    case MEASURE_CALLS:
        return (double)figures->calls;
    case MEASURE_BYTES:
        return sum_if_measured(figures, FIGURES_SIZED, figures->bytes);
    case MEASURE_ERRORS:
        return sum_if_measured(figures, FIGURES_FALLIBLE, figures->errors);
    case MEASURE_TOTAL:
        return sum_if_measured(figures, FIGURES_TIMED, figures->total_ns);
    case MEASURE_SELF:
        return sum_if_measured(figures, FIGURES_TIMED, figures->self_ns);
    case MEASURE_CPU:
        return sum_if_measured(figures, FIGURES_TIMED | FIGURES_SPLIT, figures_cpu_ns(figures));
    default:
        break;
    }
    if (!figures->timed_calls)
        return NAN;
    if (measure == MEASURE_MEAN)
        return figures_mean_ns(figures);
    if (measure == MEASURE_MAX)
        return figures_have_extremes(figures) ? (double)figures->max_ns : NAN;
    if (!figures_have_quantiles(figures))
        return NAN;
    return (double)figures_quantile_ns(figures, measures[measure].quantile);
}

static int compare_doubles(const void *left, const void *right)
{
    double a = *(const double *)left, b = *(const double *)right;
    return (a > b) - (a < b);
}

void sort_values(double *values, size_t count)
{
    qsort(values, count, sizeof *values, compare_doubles);
}

struct spread spread_of(const double *values, size_t count)
{
    double *sorted = allocate(count, sizeof *sorted);
    size_t known = 0;
    for (size_t i = 0; i < count; i++)
        if (!isnan(values[i]))
            sorted[known++] = values[i];
    sort_values(sorted, known);
    struct spread spread = { NAN, NAN, NAN };
    if (known)
        spread = (struct spread){ sorted[0], (sorted[(known - 1) / 2] + sorted[known / 2]) / 2,
                                  sorted[known - 1] };
    free(sorted);
    return spread;
}
