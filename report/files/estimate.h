/* From one thread's plain sums to its times: the only place where the recorder's cost is taken out
   and untimed calls are estimated. docs/recording-format.md gives the method. All times are in ns.
 */
#ifndef AUDITPROF_FILES_ESTIMATE_H
#define AUDITPROF_FILES_ESTIMATE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* Of one call; see struct rec_costs. */
struct call_costs {
    double inside, hidden, outside, framed, observed, leaf;
    double shadowed_share; /* of the fast path's cost, how much the calls may hide */
};

/* What a context's calls add to the own time of their caller. */
struct charge {
    double untimed_ns;      /* the untimed ones themselves */
    double sure_ns;         /* the part of that which no error of measuring explains */
    double untimed_cost_ns; /* the fast path */
    double timed_cost_ns;
};

struct context_sums {
    uint32_t parent; /* a lower index; NO_INDEX for the root, which is first, and if folded */
    uint32_t function;
    uint32_t flags; /* enum rec_context_flag */
    bool is_leaf;
    bool is_observed; /* its size or its failure is counted */
    double calls, timed_calls, skipped_calls, unfinished_calls;
    double own_ns; /* for the root, all that no timed call claimed */
    double skipped_ns, total_ns;
    double preempted_ns;  /* of own_ns */
    struct charge nested; /* by the calls that it made and that are recursive or folded */
};

struct context_times {
    double self_ns, total_ns;
    double untimed_calls;
    double inside_ns; /* what the durations of its calls hold beside the calls */
    bool is_estimate; /* some of its own calls were not timed */
    bool is_nested;   /* most of its time lies within other calls of its function */
};

/* Fills `times`, which is zeroed. None is negative, no child's total is above its parent's, and the
   self times add up to at most the root's total. Returns the recorder's cost that was taken out. */
double estimate_times(const struct context_sums *sums, size_t count, const struct call_costs *costs,
                      struct context_times *times);

#endif
