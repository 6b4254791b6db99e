/* When a function's time has regressed. */
#ifndef AUDITPROF_GATE_TIME_RULE_H
#define AUDITPROF_GATE_TIME_RULE_H

#include "gate/comparison.h"

/* Adds a finding for every pair that was timed, and the result of CHECK_TIME. */
void time_rule_judge(struct verdict *verdict, const struct pairing *pairing,
                     const struct comparison_rules *rules);

#endif
