/* What is known of a slow call beyond its own fields. Sites must have been resolved. */
#ifndef AUDITPROF_PROFILE_SLOW_CALLS_H
#define AUDITPROF_PROFILE_SLOW_CALLS_H

#include "profile/profile.h"

static inline const struct context *slow_call_context(const struct profile *profile,
                                                      const struct slow_call *call)
{
    return &profile->contexts.items[call->context];
}

/* For qsort: thread by thread, in the order in which they began. */
int slow_call_compare_starts(const void *left, const void *right);

/* From the start of its run. */
uint64_t slow_call_start_ns(const struct profile *profile, const struct slow_call *call);

/* "ran" or "waited", for most of its time; NULL if that was not measured. */
const char *slow_call_state(const struct slow_call *call);

/* "parse (a.c:12) < load < main (main.c:5)", the nearest first: text to free. */
char *slow_call_callers(const struct profile *profile, const struct slow_call *call);

#endif
