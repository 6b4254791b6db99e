/* Judges a profile against a baseline. docs/comparing.md states the rules. */
#ifndef AUDITPROF_GATE_COMPARISON_H
#define AUDITPROF_GATE_COMPARISON_H

#include "gate/rules.h"
#include "gate/tallies.h"

struct sides {
    const struct tallies *before, *after;
};

/* Where to look for the functions that took longer. Processor profiles name the program's own
   code, and in them a call that only waits for the slower code does not grow with it. But their
   samples are far noisier than timed calls. */
enum lookup {
    LOOK_IN_CALLS,
    LOOK_IN_CPU_OF_CALLS, /* which a busy machine does not disturb */
    LOOK_IN_PROCESSOR_PROFILES,
    LOOK_IN_SCARCE_SAMPLES, /* the same, though more runs would make it surer */
};

enum lookup compare_choose_lookup(struct sides counted, const struct comparison_rules *rules);

/* Adds the checks of time, calls, bytes and memory. `timed` is `counted`, or the same runs'
   processor profiles. */
void compare(struct verdict *verdict, struct sides counted, struct sides timed, enum lookup lookup,
             const struct comparison_rules *rules);

#endif
