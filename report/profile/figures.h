/* What was measured for a set of calls. Figures add up, and none is negative. Empty when zeroed. */
#ifndef AUDITPROF_PROFILE_FIGURES_H
#define AUDITPROF_PROFILE_FIGURES_H

#include "base/saturating.h"
#include "profile/latency.h"

#include <stdbool.h>

enum figures_flag {
    FIGURES_TIMED = 1 << 0,     /* total_ns and self_ns were measured; else show nothing, never 0 */
    FIGURES_ESTIMATED = 1 << 1, /* some calls were not timed, and others stand in for them */
    FIGURES_PARTIAL = 1 << 2,   /* some calls were not timed, and the times leave them out */
    FIGURES_RECURSIVE = 1 << 3, /* some calls were made while the function was in progress */
    /* Of an interval whose calls the histogram missed: min_ns and max_ns are not known. */
    FIGURES_NO_EXTREMES = 1 << 4,
    /* Without these, show nothing in place of the figures that they name, never 0. */
    FIGURES_SPLIT = 1 << 5,    /* wait_ns and faults */
    FIGURES_SIZED = 1 << 6,    /* bytes */
    FIGURES_FALLIBLE = 1 << 7, /* errors */
    FIGURES_FOLDED = 1 << 8,   /* the recording did not keep the path that led to some calls */
    /* Only in a processor profile. */
    FIGURES_TIME_SHARED = 1 << 14,  /* self_ns or total_ns is from samples, or was scaled */
    FIGURES_CALLS_SHARED = 1 << 15, /* the calls were shared among their callers as samples were */
};

struct figures {
    uint64_t calls;
    uint64_t total_ns; /* with nested calls; a recursive function's time is in here once */
    uint64_t self_ns;
    /* The calls that returned and were timed. Only these make the mean, extremes and quantiles,
       which are unmeasured if there are none. */
    uint64_t timed_calls;
    uint64_t timed_ns;
    uint64_t min_ns, max_ns;
    struct latency latency;
    uint64_t unfinished_calls; /* still running, or left by a jump or a throw */
    uint64_t wait_ns;          /* the part of self_ns that was spent blocked or preempted */
    uint64_t preempted_ns;     /* the part of wait_ns in which it only lacked a processor */
    uint64_t faults;           /* page faults during self_ns */
    uint64_t bytes;            /* exact; what was done with them is the function's size_kind */
    uint64_t errors;           /* exact */
    uint32_t flags;            /* enum figures_flag */
};

/* Whether times are shown that not every call was measured for. */
static inline bool figures_are_estimates(uint32_t flags)
{
    return (flags & FIGURES_TIMED) &&
           (flags & (FIGURES_ESTIMATED | FIGURES_PARTIAL | FIGURES_TIME_SHARED));
}

/* Whether all of the time is counted in the total of an outer call of the same function. */
static inline bool figures_total_is_outer(uint32_t flags, uint64_t total_ns)
{
    return (flags & FIGURES_RECURSIVE) && !total_ns;
}

static inline uint64_t figures_cpu_ns(const struct figures *figures)
{
    return saturating_difference(figures->self_ns, figures->wait_ns);
}

static inline uint64_t figures_blocked_ns(const struct figures *figures)
{
    return saturating_difference(figures->wait_ns, figures->preempted_ns);
}

/* Whether the mean and extremes, which are of the calls that returned, miss most of the time. */
static inline bool figures_are_mostly_unfinished(const struct figures *figures)
{
    return figures->unfinished_calls && figures->timed_ns < figures->total_ns / 2;
}

/* Only subtraction leaves such figures. */
static inline bool figures_are_empty(const struct figures *figures)
{
    return !figures->calls && !figures->timed_calls && !figures->total_ns && !figures->self_ns;
}

void figures_add(struct figures *figures, const struct figures *other);

/* Leaves what happened since `earlier`. Extremes that were not passed since then are known only to
   within a bucket. */
void figures_subtract(struct figures *figures, const struct figures *earlier);

bool figures_have_extremes(const struct figures *figures);

/* False if the histogram lacks many of the timed calls, as when a recording ran out of room. */
bool figures_have_quantiles(const struct figures *figures);

/* These need timed_calls. A quantile lies between min_ns and max_ns. */
double figures_mean_ns(const struct figures *figures);
uint64_t figures_quantile_ns(const struct figures *figures, double fraction);

/* Moves the extremes so that they hold the mean, which is corrected more finely than they are. */
void figures_include_mean(struct figures *figures);

void figures_free(struct figures *figures);

#endif
