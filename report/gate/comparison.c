#include "gate/comparison.h"

#include "gate/call_rule.h"
#include "gate/fitness.h"
#include "gate/time_rule.h"

#include <math.h>

void compare(struct verdict *verdict, const struct tallies *before, const struct tallies *after,
             const struct comparison_rules *rules)
{
    verdict->baseline_run_count = before->run_count;
    fitness_check(verdict, before, "the baseline");
    if (!verdict->refusals.count)
        fitness_check_alike(verdict, before, after, rules->kind);
    if (verdict->refusals.count)
        return;

    struct pairing pairing = pairing_of(before, after);
    if (isinf(rules->max_calls_percent))
        verdict->summaries[CHECK_CALLS] = "turned off";
    else
        call_rule_judge(verdict, &pairing, rules->max_calls_percent);
    if (isinf(rules->max_time_percent))
        verdict->summaries[CHECK_TIME] = "turned off";
    else
        time_rule_judge(verdict, &pairing, rules);
    pairing_free(&pairing);
}
