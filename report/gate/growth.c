#include "gate/growth.h"

#include "base/memory.h"
#include "gate/measure.h"

#include <math.h>

bool growth_matters(struct growth_limit limit, struct growth growth)
{
    double added_ns = growth.after_ns - growth.before_ns;
    return added_ns > limit.least_ns &&
           (growth.before_ns == 0 || added_ns > growth.before_ns * limit.fraction);
}

static struct growth growth_of_fastest(struct run_groups groups, const double *ns)
{
    struct growth growth = { INFINITY, INFINITY };
    for (size_t run = 0; run < run_groups_count(groups); run++) {
        double *side = run < groups.first_runs ? &growth.before_ns : &growth.after_ns;
        *side = fmin(*side, ns[run]);
    }
    return growth;
}

struct growth growth_of_medians(struct run_groups groups, const double *ns)
{
    return (struct growth){ spread_of(ns, groups.first_runs).median,
                            spread_of(ns + groups.first_runs, groups.second_runs).median };
}

/* A nanosecond more keeps a run with no calls from dividing by zero. */
static int compare_ratios(const void *left, const void *right)
{
    const struct growth *a = left, *b = right;
    double ours = (a->after_ns + 1) / (a->before_ns + 1),
           theirs = (b->after_ns + 1) / (b->before_ns + 1);
    return (ours > theirs) - (ours < theirs);
}

static size_t pair_count(struct run_groups groups)
{
    return groups.first_runs < groups.second_runs ? groups.first_runs : groups.second_runs;
}

static struct growth growth_of_median_pair(struct run_groups groups, const double *ns)
{
    size_t count = pair_count(groups);
    struct growth *pairs = allocate(count, sizeof *pairs);
    for (size_t i = 0; i < count; i++)
        pairs[i] = (struct growth){ ns[i], ns[groups.first_runs + i] };
    qsort(pairs, count, sizeof *pairs, compare_ratios);
    struct growth low = pairs[(count - 1) / 2], high = pairs[count / 2];
    free(pairs);
    return (struct growth){ (low.before_ns + high.before_ns) / 2,
                            (low.after_ns + high.after_ns) / 2 };
}

struct growth growth_of(struct run_groups groups, const double *ns)
{
    return groups.are_paired ? growth_of_median_pair(groups, ns) : growth_of_fastest(groups, ns);
}

bool growth_may_matter(struct run_groups groups, const double *ns, struct growth_limit limit)
{
    if (!groups.are_paired)
        return true;
    size_t grown = 0;
    for (size_t i = 0; i < pair_count(groups); i++)
        grown += ns[groups.first_runs + i] + 1 >= ns[i] * (1 + limit.fraction);
    return 2 * grown >= pair_count(groups);
}
