/* Whether functions take longer in one group of runs than in another: a one-sided rank-sum test,
   corrected for the number of functions by Westfall and Young's step-down permutation method.
   docs/comparing.md gives the reasons for each choice. */
#ifndef AUDITPROF_GATE_RANK_TEST_H
#define AUDITPROF_GATE_RANK_TEST_H

#include "gate/growth.h"

/* Five runs a side can be split in 252 ways, so they can just reach the level. */
enum { RANK_TEST_LEAST_RUNS = 5 };
#define RANK_TEST_LEVEL 0.005

enum { RANK_TEST_OTHER_MEASURES = 3 };

/* One function's times, one for each run: the first group's, then the second's. None is NAN. */
struct rank_series {
    const double *time_ns;
    /* Measures of the same work that other noise disturbs; any may be NULL. */
    const double *other_ns[RANK_TEST_OTHER_MEASURES];
    /* The result: were the groups alike, the chance that any function would show such evidence. It
       is 1 unless the growth of time_ns matters. */
    double p_value;
};

/* The same input always gives the same result. */
void rank_test(struct rank_series *series, size_t series_count, struct run_groups groups,
               struct growth_limit limit);

#endif
