/* What a comparison allows, and how its baseline was made. */
#ifndef AUDITPROF_GATE_RULES_H
#define AUDITPROF_GATE_RULES_H

#include "gate/change.h"

#include <math.h>

/* In percent. INFINITY turns a check off. */
struct limits {
    double calls, bytes, time, memory;
};

#define DEFAULT_LIMITS ((struct limits){ .calls = 5, .bytes = 10, .time = 10, .memory = INFINITY })

/* When a function grew, its work has only moved if the run stays within this much of the limit. */
#define MOVED_WORK_SHARE_OF_LIMIT 0.5

struct comparison_rules {
    struct limits limits;
    enum design design;
    /* The baseline was read from CSV: one run, with unknown settings and no call within another. */
    bool from_table;
};

#endif
