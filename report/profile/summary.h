/* A profile's overall figures. */
#ifndef AUDITPROF_PROFILE_SUMMARY_H
#define AUDITPROF_PROFILE_SUMMARY_H

#include "profile/profile.h"

struct summary {
    const char *program; /* the first run's; "" if there is none */
    uint64_t run_count, process_count, thread_count;
    uint64_t calls;
    uint64_t wall_ns;
    uint64_t total_ns;    /* the threads' active time, and never below profiled_ns */
    uint64_t profiled_ns; /* the sum of all self times */
    uint64_t overhead_ns;
    uint64_t clock_step_ps; /* the coarsest */
    uint64_t lost_calls, lost_bindings;
    uint32_t process_flags; /* of any process */
    uint32_t figures_flags; /* of any context */
    uint32_t modes;         /* bit 1 << mode for each enum rec_mode in use */
};

/* Of one run, or with NO_INDEX summed over all. */
struct summary summary_of(const struct profile *profile, uint32_t run);

/* `ns` as a percentage of total_ns. */
double summary_share(const struct summary *summary, uint64_t ns);

/* "time", "sample" or "count". */
const char *summary_mode_name(enum rec_mode mode);

#endif
