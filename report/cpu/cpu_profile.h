/* A processor profile: the counted calls and the kernel's samples as one tree of contexts, so that
   rows_group, the trees, the filters and the exports all take it as they take any profile.

   It has the source's runs, processes, threads, objects, functions, sites and notes at the same
   indexes, and more after them; its contexts are its own, and it has no breakdowns or slow calls.
   It borrows the source's texts, so free it first, with profile_free. The source's places must have
   been resolved, and its names demangled if that is wanted; for trees, its sites too. */
#ifndef AUDITPROF_CPU_CPU_PROFILE_H
#define AUDITPROF_CPU_CPU_PROFILE_H

#include "profile/profile.h"

/* Whether processor time can be told from waiting. It cannot in a recording of version 1. */
bool cpu_profile_is_possible(const struct profile *source);

/* What used the processor. Self times hold no waiting, and those of a run add up to what the kernel
   charged, less our own cost: summary_of gives the two as total_ns and overhead_ns. Time that no
   sample saw goes to the counted calls, to "(loading)" and to functions whose names begin with
   "(own code)". Calls and latencies are as in the source. */
struct profile *cpu_profile_charged(const struct profile *source);

/* For trees and stacks. Counted calls keep the time that was measured, waits included, and samples
   only share it out among the code that ran inside them. Code outside all calls has its sampled
   time. NULL unless samples_suffice: the source then serves as it is. */
struct profile *cpu_profile_stacks(const struct profile *source);

struct source_line {
    const char *file; /* NULL if there is none */
    uint32_t line;
    uint64_t ns;
};

/* For each function of a processor profile, the line with the most self time. To be freed. */
struct source_line *cpu_profile_hottest_lines(const struct profile *cpu);

/* Makes each line of code that was not counted a site of its own, for rows by site: like a counted
   call, the code is then found at the line that its author can change. It spoils the trees. */
void cpu_profile_make_lines_sites(struct profile *cpu);

/* Whether calls from this site were counted. If not, show no figure for them, never 0. */
static inline bool site_is_counted(const struct site *site)
{
    return site->kind != SITE_SAMPLED && site->kind != SITE_ROOT;
}

#endif
