#include "gate/call_rule.h"

#include "base/text.h"

enum { LEAST_EXTRA_CALLS = 10 };

static bool grew(double before, double after, double max_percent)
{
    return after - before >= LEAST_EXTRA_CALLS && 100 * (after - before) > before * max_percent;
}

static struct finding judge_pair(struct verdict *verdict, const struct pairing *pairing,
                                 const struct pair *pair, double max_percent)
{
    struct spread before = tallies_spread(pairing->before, pair->before, MEASURE_CALLS);
    struct spread after = tallies_spread(pairing->after, pair->after, MEASURE_CALLS);
    struct finding finding = pairing_finding(pairing, pair, CHECK_CALLS, MEASURE_CALLS);
    finding.reference = before.median;
    finding.value = after.median;

    if (grew(before.most, after.least, max_percent)) {
        finding.outcome = OUTCOME_REGRESSION;
        finding.detail = pair->before ? NULL : "new";
    } else if (!pair->before) {
        finding.outcome = OUTCOME_NEW;
    } else if (!pair->after) {
        finding.outcome = OUTCOME_VANISHED;
    } else if (grew(after.most, before.least, max_percent)) {
        finding.outcome = OUTCOME_IMPROVED;
    } else if (before.median != after.median) {
        finding.outcome = OUTCOME_TOLERATED;
    }
    if (!finding_fails(&finding) && grew(before.median, after.median, max_percent))
        finding.detail = verdict_format(verdict, "runs vary: %.0f-%.0f, then %.0f-%.0f",
                                        before.least, before.most, after.least, after.most);
    return finding;
}

void call_rule_judge(struct verdict *verdict, const struct pairing *pairing, double max_percent)
{
    ARRAY_EACH (pair, pairing->pairs)
        ARRAY_PUSH(verdict->findings, judge_pair(verdict, pairing, pair, max_percent));

    size_t regressions = verdict_count(verdict, CHECK_CALLS, OUTCOME_REGRESSION);
    verdict->results[CHECK_CALLS] = regressions ? RESULT_FAIL : RESULT_PASS;
    verdict->summaries[CHECK_CALLS] =
        verdict_format(verdict, "%s of %s function%s grew by over %g%% and at least %d calls",
                       regressions ? figure_count(regressions).text : "none",
                       figure_count(pairing->pairs.count).text, text_plural(pairing->pairs.count),
                       max_percent, LEAST_EXTRA_CALLS);
}
