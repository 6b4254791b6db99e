/* How much a figure changed between two sets of runs, with a confidence interval that assumes
   nothing about the shape of the noise. docs/comparing.md states the method. */
#ifndef AUDITPROF_GATE_CHANGE_H
#define AUDITPROF_GATE_CHANGE_H

#include <stdbool.h>
#include <stddef.h>

enum { CONFIDENCE_PERCENT = 95 };

/* The fewest runs a side that give an interval, in each design. */
enum { LEAST_BATCH_RUNS = 5, LEAST_PAIRS = 6, LEAST_ADDED_PAIRS = 8 };

enum design {
    /* One side ran after the other. Noise only adds time, so the precedence test, which looks at
       the fastest runs, is the least misled by a machine that was busier for one side. */
    DESIGN_BATCHES,
    DESIGN_PAIRS, /* a number of pairs that was fixed beforehand: the sign test */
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
    double before,
        after;        /* the old median, and that times the middle ratio; or each batch's least */
    double low, high; /* 0.1 is 10% more; both are NAN if there are too few runs */
    double p_value;   /* of so much growth by chance; NAN likewise */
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
