/* Judges a profile against a baseline. docs/comparing.md states the rules. */
#ifndef AUDITPROF_GATE_COMPARISON_H
#define AUDITPROF_GATE_COMPARISON_H

#include "gate/pairing.h"
#include "gate/rules.h"

/* Adds the checks of time, calls, bytes and memory, or the reasons why there can be none. */
void compare(struct verdict *verdict, const struct tallies *before, const struct tallies *after,
             const struct comparison_rules *rules);

#endif
