#include "gate/time_rule.h"

#include "base/text.h"
#include "gate/fitness.h"
#include "gate/rank_test.h"
#include "gate/trial.h"

#include <math.h>

/* If the median run takes this much longer than the fastest, even that one may have been held up.
 */
#define STALLED_FACTOR 1.5

/* Preemption leaves the pace alone, and stretches a whole run alike. */
static double stretch_of_rest(const struct trial *trial, const struct part *part)
{
    double *rest_ns = allocate(run_groups_count(trial->groups), sizeof *rest_ns);
    for (size_t run = 0; run < run_groups_count(trial->groups); run++)
        rest_ns[run] = fmax(trial->run_ns[run] - part->self_ns[run], 0);
    double *levelled_ns = pace_level(&trial->pace, rest_ns, part->witness_ns);
    struct growth rest = growth_of_medians(trial->groups, levelled_ns);
    free(levelled_ns);
    free(rest_ns);
    return fmin(rest.before_ns, rest.after_ns) > LEAST_GROWTH_NS ? rest.after_ns / rest.before_ns
                                                                 : 1;
}

/* Whether this goes the way that the finding does, by more than `stretch` explains. */
static bool agrees(const struct trial *trial, const struct part *part, struct growth growth,
                   double stretch)
{
    return growth_matters(
        trial->limit,
        part->finding.value > part->finding.reference
            ? (struct growth){ growth.before_ns * fmax(stretch, 1), growth.after_ns }
            : (struct growth){ growth.after_ns, growth.before_ns * fmin(stretch, 1) });
}

/* Whether a change between two batches of runs is more than a change in the machine explains. */
static bool exceeds_drift(const struct trial *trial, const struct part *part)
{
    struct run_groups groups = trial->groups;
    if (groups.are_paired)
        return true;
    /* Levelling cannot vouch for a batch that never had as quiet a core as the other. */
    if (!agrees(trial, part, growth_of(groups, part->self_ns),
                pace_stretch_at_best(&trial->pace, part->witness_ns)))
        return false;
    /* A median call is proof against preemption, and other witnesses against a slower core. */
    bool has_witnesses = pace_other_witnesses(&trial->pace, part->witness_ns) > 0;
    return (part->median_ns && has_witnesses &&
            agrees(trial, part, growth_of_medians(groups, part->levelled_steady_ns), 1)) ||
           agrees(trial, part, growth_of_medians(groups, part->levelled_self_ns),
                  stretch_of_rest(trial, part));
}

static void judge_growth(const struct trial *trial, struct part *part)
{
    struct finding *finding = &part->finding;
    struct growth total = growth_of(trial->groups, part->total_ns);
    if (total.after_ns <= total.before_ns) {
        finding->outcome = OUTCOME_TOLERATED;
        finding->detail = "its total time did not grow";
        return;
    }
    finding->outcome = OUTCOME_INCONCLUSIVE;
    if (!trial->testable)
        return;
    finding->p_value = part->p_slower;
    if (part->p_slower > RANK_TEST_LEVEL)
        finding->detail = "within the noise";
    else if (!exceeds_drift(trial, part))
        finding->detail = "other code slowed too";
    else
        finding->outcome = OUTCOME_REGRESSION;
}

static double median_call_ratio(const struct trial *trial, const struct part *part)
{
    struct growth growth = growth_of(trial->groups, part->median_ns);
    return growth.after_ns / growth.before_ns;
}

static bool stalls_may_hide_growth(const struct trial *trial, const struct part *part)
{
    struct spread before = spread_of(part->self_ns, trial->groups.first_runs);
    return part->median_ns && before.median > before.least * STALLED_FACTOR &&
           growth_matters(
               trial->limit,
               (struct growth){ before.least, before.least * median_call_ratio(trial, part) });
}

static void judge_part(struct verdict *verdict, const struct trial *trial, struct part *part)
{
    struct finding *finding = &part->finding;
    struct growth self = growth_of(trial->groups, part->self_ns);
    finding->reference = self.before_ns;
    finding->value = self.after_ns;
    if (growth_matters(trial->limit, self)) {
        judge_growth(trial, part);
    } else if (stalls_may_hide_growth(trial, part)) {
        finding->outcome = OUTCOME_INCONCLUSIVE;
        finding->detail = verdict_format(verdict, "its median call grew by %.0f%%",
                                         100 * (median_call_ratio(trial, part) - 1));
    } else if (trial->testable && part->p_faster <= RANK_TEST_LEVEL && exceeds_drift(trial, part)) {
        finding->outcome = OUTCOME_IMPROVED;
        finding->p_value = part->p_faster;
    }
    ARRAY_PUSH(verdict->findings, *finding);
}

static void conclude(struct verdict *verdict, const struct trial *trial,
                     const struct comparison_rules *rules)
{
    size_t regressions = verdict_count(verdict, CHECK_TIME, OUTCOME_REGRESSION);
    size_t doubts = verdict_count(verdict, CHECK_TIME, OUTCOME_INCONCLUSIVE);
    size_t shown = regressions ? regressions : doubts;
    verdict->results[CHECK_TIME] = regressions ? RESULT_FAIL
                                   : doubts    ? RESULT_INCONCLUSIVE
                                               : RESULT_PASS;
    verdict->summaries[CHECK_TIME] =
        verdict_format(verdict, "%s %s by over %g%% and %s, in %zu runs against %zu%s",
                       shown ? figure_count(shown).text : "none",
                       shown == regressions ? "grew" : "may have grown", rules->max_time_percent,
                       figure_duration(trial->limit.least_ns).text, trial->groups.second_runs,
                       trial->groups.first_runs, trial->groups.are_paired ? ", alternated" : "");
    if (doubts && trial->groups.are_paired)
        VERDICT_CAVEAT(verdict, "To settle what is inconclusive, raise --repeat.");
    else if (doubts)
        VERDICT_CAVEAT(verdict, "To settle what is inconclusive, alternate the two builds: "
                                "auditprof --baseline-command OLD -- NEW.");
}

static void conclude_untested(struct verdict *verdict, const struct trial *trial,
                              const struct pairing *pairing, enum baseline_kind kind)
{
    verdict->results[CHECK_TIME] = RESULT_INCONCLUSIVE;
    if (fitness_lost_times(pairing->before) || fitness_lost_times(pairing->after)) {
        verdict->summaries[CHECK_TIME] = "some calls could not be timed";
        VERDICT_CAVEAT(verdict, "For a verdict on time, record with more room (--max-mb) or with "
                                "fewer functions (--include).");
        return;
    }
    verdict->summaries[CHECK_TIME] =
        kind >= BASELINE_TABLE
            ? "a CSV baseline does not keep each run's times"
            : verdict_format(verdict, "%zu run%s against %zu, and a verdict needs %d a side",
                             trial->groups.second_runs, text_plural(trial->groups.second_runs),
                             trial->groups.first_runs, RANK_TEST_LEAST_RUNS);
    VERDICT_CAVEAT(verdict, "For a verdict on time, %s.",
                   trial->groups.are_paired
                       ? "use --repeat 10"
                       : "save each side with auditprof --repeat 10 -o FILE, or use "
                         "--baseline-command");
}

void time_rule_judge(struct verdict *verdict, const struct pairing *pairing,
                     const struct comparison_rules *rules)
{
    if (!fitness_has_times(pairing->after)) {
        verdict->summaries[CHECK_TIME] = "the mode \"count\" measures none";
        return;
    }
    struct trial trial = trial_hold(pairing, rules);
    ARRAY_EACH (part, trial.parts)
        judge_part(verdict, &trial, part);
    if (trial.testable)
        conclude(verdict, &trial, rules);
    else
        conclude_untested(verdict, &trial, pairing, rules->kind);
    trial_free(&trial);
}
