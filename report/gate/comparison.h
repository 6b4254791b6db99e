/* Judges a profile against a baseline. docs/comparing.md states the rules. */
#ifndef AUDITPROF_GATE_COMPARISON_H
#define AUDITPROF_GATE_COMPARISON_H

#include "gate/rules.h"
#include "gate/tallies.h"

struct sides {
    const struct tallies *before, *after;
};

/* Whether processor time grew by enough to matter. Functions' times are then best compared in
   processor profiles, which name the program's own code, and in which a call that only waits for
   the slower code does not grow with it. */
bool compare_used_more_cpu(struct sides counted, const struct comparison_rules *rules);

/* Adds the checks of time, calls, bytes and memory. `timed` is `counted`, or the same runs'
   processor profiles. */
void compare(struct verdict *verdict, struct sides counted, struct sides timed,
             const struct comparison_rules *rules);

#endif
