/* How much a time grew from one group of runs to another. */
#ifndef AUDITPROF_GATE_GROWTH_H
#define AUDITPROF_GATE_GROWTH_H

#include <stdbool.h>
#include <stddef.h>

struct growth {
    double before_ns, after_ns;
};

/* A growth matters if it is over both. */
struct growth_limit {
    double fraction;
    double least_ns;
};

bool growth_matters(struct growth_limit limit, struct growth growth);

/* An array of times has the first group's runs, then the second's. Neither group is empty. */
struct run_groups {
    size_t first_runs, second_runs;
    bool are_paired; /* each run was made beside the one in its place in the other group */
};

static inline size_t run_groups_count(struct run_groups groups)
{
    return groups.first_runs + groups.second_runs;
}

struct growth growth_of_medians(struct run_groups groups, const double *ns);

/* The best estimate. A pair shares the machine's state, so it is the pair in the middle by ratio,
   or the mean of two. Otherwise it is the fastest runs, since noise only adds time. */
struct growth growth_of(struct run_groups groups, const double *ns);

/* A quick test, which is true whenever growth_of's result matters. */
bool growth_may_matter(struct run_groups groups, const double *ns, struct growth_limit limit);

#endif
