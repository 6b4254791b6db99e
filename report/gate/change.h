/* How much a figure changed between two sets of runs, with a confidence interval. The method: sort
   the ratios of new runs to old ones, take the middle one, and drop from each end as many as chance
   could have put there. It assumes nothing about the shape of the noise. */
#ifndef AUDITPROF_GATE_CHANGE_H
#define AUDITPROF_GATE_CHANGE_H

#include <stdbool.h>
#include <stddef.h>

enum { CONFIDENCE_PERCENT = 95, LEAST_BATCH_RUNS = 5 };

enum design {
    DESIGN_BATCHES, /* one side ran after the other: the rank-sum test */
    DESIGN_PAIRS,   /* a number of pairs that was fixed beforehand: the sign test */
    /* Pairs are added for as long as the result is unclear: Robbins's form of the sign test, which
       holds at all numbers of pairs at once. */
    DESIGN_ADDED_PAIRS,
};

/* A figure in each run of one side. There is at least one, and none is NAN or negative. */
struct run_values {
    const double *values;
    size_t count;
};

struct change {
    double before, after; /* the baseline's median, and that times the middle ratio */
    double low, high;     /* 0.1 is 10% more; both are NAN if there are too few runs */
    double p_value;       /* of so many ratios above 1 by chance; NAN likewise */
};

struct change change_of(enum design design, struct run_values before, struct run_values after);

static inline double change_added(const struct change *change)
{
    return change->after - change->before;
}

/* Whether the estimate rose by more than both `fraction` and `amount`. */
static inline bool change_exceeds(const struct change *change, double fraction, double amount)
{
    double added = change_added(change);
    return added > amount && (change->before == 0 || added > change->before * fraction);
}

#endif
