#include "gate/comparison.h"

#include "gate/count_rule.h"
#include "gate/fitness.h"
#include "gate/time_rule.h"
#include "gate/whole_run.h"
#include "profile/samples.h"

/* Two counts of n samples differ by chance by the root of 2n. The growth must be thrice that. */
static bool samples_can_show(const struct profile *profile, const struct change *cpu)
{
    double samples = (double)samples_count(profile);
    return samples_suffice(profile) &&
           samples * change_added(cpu) / cpu->after >= 3 * sqrt(2 * samples);
}

static bool one_call_explains_most(struct sides counted, const struct comparison_rules *rules,
                                   const struct change *cpu)
{
    struct pairing pairing = pairing_of(counted.before, counted.after);
    bool explains = false;
    ARRAY_EACH (pair, pairing.pairs) {
        struct finding call;
        explains |=
            pairing_take_change(&pairing, rules_profiled_design(rules),
                                tallies_measure(counted.before, pair->before, MEASURE_CPU),
                                tallies_measure(counted.after, pair->after, MEASURE_CPU), &call) &&
            call.change.low > 0 && change_added(&call.change) > change_added(cpu) / 2;
    }
    pairing_free(&pairing);
    return explains;
}

enum lookup compare_choose_lookup(struct sides counted, const struct comparison_rules *rules)
{
    struct finding cpu = { .measure = MEASURE_CPU }, elapsed = { .measure = MEASURE_ELAPSED };
    struct pairing sides = { .before = counted.before, .after = counted.after };
    if (fitness_why_times_differ(counted.before, counted.after, rules->from_table) ||
        !whole_run_take_time(&sides, rules, &cpu) ||
        !change_exceeds(&cpu.change, rules->limits.time / 100 * MOVED_WORK_SHARE_OF_LIMIT, 0))
        return LOOK_IN_CALLS;
    bool mostly_waits_longer = whole_run_take_time(&sides, rules, &elapsed) &&
                               change_added(&elapsed.change) > 2 * change_added(&cpu.change);
    if (mostly_waits_longer)
        return LOOK_IN_CALLS;
    if (samples_can_show(counted.after->profile, &cpu.change))
        return LOOK_IN_PROCESSOR_PROFILES;
    return one_call_explains_most(counted, rules, &cpu.change) ? LOOK_IN_CPU_OF_CALLS
                                                               : LOOK_IN_SCARCE_SAMPLES;
}

void compare(struct verdict *verdict, struct sides counted, struct sides timed, enum lookup lookup,
             const struct comparison_rules *rules)
{
    bool by_processor = timed.after != counted.after;
    struct pairing pairing = pairing_of(counted.before, counted.after);
    struct pairing processor =
        by_processor ? pairing_of(timed.before, timed.after) : (struct pairing){ 0 };
    count_rule_find(verdict, &pairing, rules);
    bool fails_at_any_speed = verdict_count(verdict, CHECK_CALLS, OUTCOME_REGRESSION);
    enum run_speed speed = time_rule_judge(verdict, &pairing,
                                           by_processor                     ? &processor
                                           : lookup == LOOK_IN_CPU_OF_CALLS ? &pairing
                                                                            : NULL,
                                           rules);
    count_rule_conclude(verdict, &pairing, rules, speed);
    if (fails_at_any_speed || verdict->results[CHECK_BYTES] == RESULT_FAIL ||
        verdict->results[CHECK_MEMORY] == RESULT_FAIL)
        verdict->needs_more_runs = false;
    pairing_free(&pairing);
    pairing_free(&processor);
}
