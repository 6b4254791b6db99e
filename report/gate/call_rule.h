/* When a function's number of calls has regressed. */
#ifndef AUDITPROF_GATE_CALL_RULE_H
#define AUDITPROF_GATE_CALL_RULE_H

#include "gate/pairing.h"

/* Adds a finding for every pair, and the result of CHECK_CALLS. */
void call_rule_judge(struct verdict *verdict, const struct pairing *pairing, double max_percent);

#endif
