/* Whether a run became slower, and in which functions. */
#ifndef AUDITPROF_GATE_TIME_RULE_H
#define AUDITPROF_GATE_TIME_RULE_H

#include "gate/pairing.h"
#include "gate/rules.h"

/* From the best to the worst. */
enum run_speed {
    RUN_NO_SLOWER,
    RUN_SEEMS_NO_SLOWER, /* the interval holds the limit, and the estimate is below it */
    RUN_SEEMS_SLOWER,
    RUN_SLOWER,
    RUN_SPEED_UNKNOWN,
};

/* Adds the whole run's times, a finding for every pair that was timed, and the result of
   CHECK_TIME. Findings of calls that may have only moved must be there already. Functions are
   compared by processor time in `processor`, which may be `pairing`; with NULL, by self time. */
enum run_speed time_rule_judge(struct verdict *verdict, const struct pairing *pairing,
                               const struct pairing *processor,
                               const struct comparison_rules *rules);

#endif
