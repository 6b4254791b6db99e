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

struct comparison_rules {
    struct limits limits;
    enum design design;
    /* The baseline was read from CSV: one run, with unknown settings and no call within another. */
    bool from_table;
};

#endif
