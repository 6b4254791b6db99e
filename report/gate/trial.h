/* The evidence on time: each function's times in both sides' runs, and the rank test's result. */
#ifndef AUDITPROF_GATE_TRIAL_H
#define AUDITPROF_GATE_TRIAL_H

#include "gate/comparison.h"
#include "gate/pace.h"
#include "gate/pairing.h"

/* A function's growth matters to the total if it is over both. */
#define LEAST_SHARE 0.01
#define LEAST_GROWTH_NS 1e5

/* A function, or the time outside all of them. Each array has the baseline's runs first. */
struct part {
    struct finding finding;
    double *self_ns, *total_ns;
    double *steady_ns; /* calls times the median call, which a few preempted calls do not move */
    double *levelled_self_ns, *levelled_steady_ns;
    double *median_ns;        /* NULL if its median calls say too little */
    const double *witness_ns; /* the same, if they count towards the pace */
    double p_slower, p_faster;
};

struct trial {
    struct run_groups groups;
    bool testable;
    struct growth_limit limit;
    struct pace pace;
    double *run_ns;
    ARRAY(struct part) parts;
};

/* Levelled times and p-values are set only if it is testable. */
struct trial trial_hold(const struct pairing *pairing, const struct comparison_rules *rules);
void trial_free(struct trial *trial);

#endif
