#include "gate/comparison.h"

#include "gate/count_rule.h"
#include "gate/fitness.h"
#include "gate/time_rule.h"
#include "gate/whole_run.h"

bool compare_used_more_cpu(struct sides counted, const struct comparison_rules *rules)
{
    struct finding cpu;
    return !fitness_why_times_differ(counted.before, counted.after, rules->from_table) &&
           pairing_take_change(
               &(struct pairing){ .before = counted.before, .after = counted.after }, rules->design,
               whole_run_measure(counted.before, counted.after, MEASURE_CPU),
               whole_run_measure(counted.after, counted.before, MEASURE_CPU), &cpu) &&
           change_exceeds(&cpu.change, rules->limits.time / 100 * MOVED_WORK_SHARE_OF_LIMIT, 0);
}

void compare(struct verdict *verdict, struct sides counted, struct sides timed,
             const struct comparison_rules *rules)
{
    bool by_processor = timed.after != counted.after;
    struct pairing pairing = pairing_of(counted.before, counted.after);
    struct pairing processor =
        by_processor ? pairing_of(timed.before, timed.after) : (struct pairing){ 0 };
    count_rule_find(verdict, &pairing, rules);
    bool fails_at_any_speed = verdict_count(verdict, CHECK_CALLS, OUTCOME_REGRESSION);
    enum run_speed speed =
        time_rule_judge(verdict, &pairing, by_processor ? &processor : NULL, rules);
    count_rule_conclude(verdict, &pairing, rules, speed);
    if (fails_at_any_speed || verdict->results[CHECK_BYTES] == RESULT_FAIL ||
        verdict->results[CHECK_MEMORY] == RESULT_FAIL)
        verdict->needs_more_runs = false;
    pairing_free(&pairing);
    pairing_free(&processor);
}
