#include "gate/comparison.h"

#include "gate/count_rule.h"
#include "gate/fitness.h"
#include "gate/time_rule.h"

void compare(struct verdict *verdict, const struct tallies *before, const struct tallies *after,
             const struct comparison_rules *rules)
{
    verdict->baseline_run_count = before->run_count;
    fitness_check(verdict, before, "the baseline");
    if (!verdict->refusals.count)
        fitness_check_alike(verdict, before, after, rules->from_table);
    if (verdict->refusals.count)
        return;

    struct pairing pairing = pairing_of(before, after);
    count_rule_find(verdict, &pairing, rules);
    bool fails_at_any_speed = verdict_count(verdict, CHECK_CALLS, OUTCOME_REGRESSION);
    enum run_speed speed = time_rule_judge(verdict, &pairing, rules);
    count_rule_conclude(verdict, &pairing, rules, speed);
    if (fails_at_any_speed || verdict->results[CHECK_BYTES] == RESULT_FAIL ||
        verdict->results[CHECK_MEMORY] == RESULT_FAIL)
        verdict->needs_more_runs = false;
    pairing_free(&pairing);
}
