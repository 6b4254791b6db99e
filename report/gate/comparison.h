/* Judges a profile against a baseline. docs/comparing.md states the rules. */
#ifndef AUDITPROF_GATE_COMPARISON_H
#define AUDITPROF_GATE_COMPARISON_H

#include "gate/pairing.h"

#define DEFAULT_MAX_CALLS_PERCENT 5.0
#define DEFAULT_MAX_TIME_PERCENT 10.0

enum baseline_kind {
    BASELINE_RECORDED,   /* at another time, and maybe on another machine */
    BASELINE_ALTERNATED, /* its runs took turns with the profile's */
    /* Read from CSV: one run, whose settings are unknown but for whether calls were timed. */
    BASELINE_TABLE,
    BASELINE_COUNTS, /* the same with no column for time, so that not even that is known */
};

struct comparison_rules {
    enum baseline_kind kind;
    double max_calls_percent, max_time_percent; /* INFINITY turns the check off */
};

/* Adds the checks of calls and of time, or the reasons why there can be none. */
void compare(struct verdict *verdict, const struct tallies *before, const struct tallies *after,
             const struct comparison_rules *rules);

#endif
