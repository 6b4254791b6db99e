/* How slow the core was in each run, as functions' median calls bear witness. */
#ifndef AUDITPROF_GATE_PACE_H
#define AUDITPROF_GATE_PACE_H

#include "gate/growth.h"

struct pace {
    struct run_groups groups;
    double *log_sums; /* over the witnesses, for each run */
    size_t witnesses;
};

/* Takes functions' median calls, all above 0, for each run; some functions may have NULL. Sets to
   NULL those that it finds to be no witnesses. */
struct pace pace_of(struct run_groups groups, const double **medians_ns, size_t count);

/* A function is no witness for itself, so `own_median_ns` is what pace_of left for it. */
size_t pace_other_witnesses(const struct pace *pace, const double *own_median_ns);

/* Each run's time as it would be at the runs' mean pace: an array to free. */
double *pace_level(const struct pace *pace, const double *ns, const double *own_median_ns);

/* How much longer code may take in the second group's quietest run than in the first group's. */
double pace_stretch_at_best(const struct pace *pace, const double *own_median_ns);

void pace_free(struct pace *pace);

#endif
