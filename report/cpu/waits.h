/* Tells the waits that held a run up from those of threads that were only parked. */
#ifndef AUDITPROF_CPU_WAITS_H
#define AUDITPROF_CPU_WAITS_H

#include "profile/rows.h"

struct waits {
    /* By function, the longest first. A function may be in both, for different threads. */
    struct rows delays, parked;
    uint64_t preempted_ns; /* spent ready to run, which the rows leave out of wait_ns */
    bool lead;             /* they explain the run's length better than its processor time does */
};

/* `cpu` is the charged processor profile of `source`. Waits below 1% of the run are left out. */
struct waits waits_of(const struct profile *source, const struct profile *cpu);
void waits_free(struct waits *waits);

#endif
