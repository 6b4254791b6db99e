/* What a comparison allows, and how its baseline was made. */
#ifndef AUDITPROF_GATE_RULES_H
#define AUDITPROF_GATE_RULES_H

#include "gate/change.h"
#include "profile/profile.h"

#include <math.h>

/* In percent. INFINITY turns a check off. */
struct limits {
    double calls, bytes, time, memory;
};

#define DEFAULT_LIMITS ((struct limits){ .calls = 5, .bytes = 10, .time = 10, .memory = INFINITY })

/* When a function grew, its work has only moved if the run stays within this much of the limit. */
#define MOVED_WORK_SHARE_OF_LIMIT 0.5

struct native_runs {
    struct run *items; /* with only what the kernel told the launcher */
    size_t count, capacity;
};

/* Runs without the profiler. Empty when zeroed. */
struct native_pairs {
    struct native_runs before, after;
};

enum next_pair { NEXT_NONE, NEXT_PROFILED, NEXT_NATIVE };

struct comparison_rules {
    struct limits limits;
    enum design design;
    /* The baseline was read from CSV: one run, with unknown settings and no call within another. */
    bool from_table;
    /* If the pairs that are added run without the profiler; else NULL. */
    const struct native_pairs *native;
};

static inline size_t rules_native_pairs(const struct comparison_rules *rules)
{
    return rules->native ? rules->native->after.count : 0;
}

/* Beside native pairs, the number of profiled ones does not depend on what they show. */
static inline enum design rules_profiled_design(const struct comparison_rules *rules)
{
    return rules->native ? DESIGN_PAIRS : rules->design;
}

#endif
