/* When calls, bytes or peak memory have regressed. One run a side is enough for these. */
#ifndef AUDITPROF_GATE_COUNT_RULE_H
#define AUDITPROF_GATE_COUNT_RULE_H

#include "gate/time_rule.h"

/* Adds findings for every pair. Growth in calls that a run's speed could excuse is OUTCOME_MOVED.
 */
void count_rule_find(struct verdict *verdict, const struct pairing *pairing,
                     const struct comparison_rules *rules);

/* Settles that growth. Adds the whole run's bytes and memory, and the three checks' results. */
void count_rule_conclude(struct verdict *verdict, const struct pairing *pairing,
                         const struct comparison_rules *rules, enum run_speed speed);

#endif
