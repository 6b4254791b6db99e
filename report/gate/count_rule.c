#include "gate/count_rule.h"

#include "base/text.h"
#include "gate/fitness.h"
#include "gate/whole_run.h"
#include "profile/coverage.h"

#include <string.h>

enum { LEAST_EXTRA_CALLS = 10, LEAST_EXTRA_BYTES = 4096 };

/* A function's extra bytes matter from this share of all that were allocated, or read and written.
 */
#define LEAST_SHARE_OF_BYTES 0.01

/* Growth counts when it is over the percentage, and at least the amount. */
struct threshold {
    double percent, amount;
};

static bool grew(double before, double after, struct threshold threshold)
{
    return after - before >= threshold.amount &&
           100 * (after - before) > before * threshold.percent;
}

static bool always_grew(struct spread before, struct spread after, struct threshold threshold)
{
    return grew(before.most, after.least, threshold);
}

static struct finding judge_pair(struct verdict *verdict, const struct pairing *pairing,
                                 const struct pair *pair, enum measure measure,
                                 struct threshold threshold)
{
    struct spread before = tallies_spread(pairing->before, pair->before, measure);
    struct spread after = tallies_spread(pairing->after, pair->after, measure);
    struct finding finding = pairing_finding(
        verdict, pairing, pair, measure == MEASURE_CALLS ? CHECK_CALLS : CHECK_BYTES, measure);
    finding.change.before = before.median;
    finding.change.after = after.median;

    if (always_grew(before, after, threshold)) {
        finding.outcome = OUTCOME_REGRESSION;
        finding.detail = pair->before ? finding.detail : "new";
    } else if (!pair->before && after.most > 0) {
        finding.outcome = OUTCOME_NEW;
    } else if (!pair->after && before.most > 0) {
        finding.outcome = OUTCOME_VANISHED;
    } else if (always_grew(after, before, threshold)) {
        finding.outcome = OUTCOME_IMPROVED;
    } else if (before.median != after.median) {
        finding.outcome = OUTCOME_TOLERATED;
    }
    if (!finding_fails(&finding) && grew(before.median, after.median, threshold))
        finding.detail = verdict_format(verdict, "runs vary: %.0f-%.0f, then %.0f-%.0f",
                                        before.least, before.most, after.least, after.most);
    return finding;
}

/* If not, one function took another's place, as calloc may take malloc's. */
static bool effect_grew(const struct pairing *pairing, enum effect effect, enum measure measure,
                        double least)
{
    return always_grew(tallies_spread(pairing->before, &pairing->before->effects[effect], measure),
                       tallies_spread(pairing->after, &pairing->after->effects[effect], measure),
                       (struct threshold){ 0, least });
}

static void find_calls(struct verdict *verdict, const struct pairing *pairing,
                       const struct pair *pair, double max_percent)
{
    enum effect effect = pair->after ? pair->after->effect : EFFECT_NONE;
    struct threshold threshold = { max_percent, effect == EFFECT_PROCESS ? 1 : LEAST_EXTRA_CALLS };
    struct finding finding = judge_pair(verdict, pairing, pair, MEASURE_CALLS, threshold);
    if (finding_fails(&finding) &&
        (effect == EFFECT_NONE || !effect_grew(pairing, effect, MEASURE_CALLS, threshold.amount)))
        finding.outcome = OUTCOME_MOVED;
    ARRAY_PUSH(verdict->findings, finding);
}

/* Bytes that are only copied cost time and nothing else, and are left to that rule. */
static void find_bytes(struct verdict *verdict, const struct pairing *pairing,
                       const struct pair *pair, const struct comparison_rules *rules)
{
    if (!pair->after || pair->after->effect == EFFECT_NONE)
        return;
    enum effect effect = pair->after->effect;
    double all =
        tallies_spread(pairing->after, &pairing->after->effects[effect], MEASURE_BYTES).median;
    struct threshold threshold = { rules->limits.bytes,
                                   fmax(LEAST_EXTRA_BYTES, LEAST_SHARE_OF_BYTES * all) };
    struct finding finding = judge_pair(verdict, pairing, pair, MEASURE_BYTES, threshold);
    if (finding_fails(&finding) && !rules->from_table &&
        !effect_grew(pairing, effect, MEASURE_BYTES, threshold.amount))
        finding.outcome = OUTCOME_MOVED;
    else if (finding.outcome == OUTCOME_NEW || finding.outcome == OUTCOME_TOLERATED)
        finding.outcome = OUTCOME_OK;
    if (!isnan(change_added(&finding.change)))
        ARRAY_PUSH(verdict->findings, finding);
}

static bool have_bytes(const struct pairing *pairing)
{
    return pairing->before->summary.figures_flags & pairing->after->summary.figures_flags &
           FIGURES_SIZED;
}

void count_rule_find(struct verdict *verdict, const struct pairing *pairing,
                     const struct comparison_rules *rules)
{
    ARRAY_EACH (pair, pairing->pairs) {
        if (!isinf(rules->limits.calls))
            find_calls(verdict, pairing, pair, rules->limits.calls);
        if (!isinf(rules->limits.bytes) && have_bytes(pairing))
            find_bytes(verdict, pairing, pair, rules);
    }
}

static bool has_gap(const struct profile *profile, const char *mangled)
{
    ARRAY_EACH (note, profile->notes)
        if (strcmp(note->name, mangled) == 0 && coverage_note_is_gap(profile, note))
            return true;
    return false;
}

static void doubt_short_count(struct verdict *verdict, const struct pairing *pairing,
                              struct finding *finding, enum run_speed speed)
{
    const struct tally *before = finding->baseline_tally == NO_INDEX
                                     ? NULL
                                     : &pairing->before->tallies.items[finding->baseline_tally];
    const struct tally *after =
        finding->tally == NO_INDEX ? NULL : &pairing->after->tallies.items[finding->tally];
    const struct tally *either = after ? after : before;
    if (!either || finding_fails(finding) ||
        (either->effect == EFFECT_NONE && speed == RUN_NO_SLOWER) ||
        !(after ? after->may_be_short : has_gap(pairing->after->profile, finding->mangled)))
        return;
    finding->outcome = OUTCOME_INCONCLUSIVE;
    finding->detail = "its count may be short";
    if (!fitness_sees_only_plt(pairing->after->profile))
        VERDICT_DOUBT(verdict,
                      "cannot tell whether %.200s grew, as its count may be short; see --unseen, "
                      "or --exclude it",
                      finding->short_name);
}

static void conclude_calls(struct verdict *verdict, const struct pairing *pairing,
                           const struct comparison_rules *rules, enum run_speed speed)
{
    size_t functions = 0, grown = 0;
    ARRAY_EACH (finding, verdict->findings) {
        if (finding->check != CHECK_CALLS)
            continue;
        functions++;
        grown += finding->outcome == OUTCOME_MOVED || finding_fails(finding);
        if (finding->outcome == OUTCOME_MOVED && speed != RUN_NO_SLOWER) {
            finding->outcome =
                speed == RUN_SEEMS_NO_SLOWER ? OUTCOME_INCONCLUSIVE : OUTCOME_REGRESSION;
            verdict->repeats_could_excuse |= speed == RUN_SPEED_UNKNOWN;
        }
        doubt_short_count(verdict, pairing, finding, speed);
    }
    size_t moved = verdict_count(verdict, CHECK_CALLS, OUTCOME_MOVED);
    verdict->results[CHECK_CALLS] =
        verdict_count(verdict, CHECK_CALLS, OUTCOME_REGRESSION)     ? RESULT_FAIL
        : verdict_count(verdict, CHECK_CALLS, OUTCOME_INCONCLUSIVE) ? RESULT_INCONCLUSIVE
                                                                    : RESULT_PASS;
    verdict->summaries[CHECK_CALLS] = verdict_format(
        verdict, "%s of %s function%s grew by over %g%% and at least %d calls or 1 process%s",
        grown ? figure_count(grown).text : "none", figure_count(functions).text,
        text_plural(functions), rules->limits.calls, LEAST_EXTRA_CALLS,
        moved ? verdict_format(verdict, "; for %s the work only moved", figure_count(moved).text)
              : "");
}

/* With too few runs for an interval, the extremes stand in for its ends. Returns whether both sides
   have the measure. */
static bool judge_whole_run(struct verdict *verdict, const struct pairing *pairing,
                            const struct comparison_rules *rules, enum check check)
{
    enum measure measure = check == CHECK_BYTES ? MEASURE_BYTES : MEASURE_PEAK;
    struct threshold threshold = { check == CHECK_BYTES ? rules->limits.bytes
                                                        : rules->limits.memory,
                                   LEAST_EXTRA_BYTES };
    double *old = whole_run_measure(pairing->before, pairing->after, measure);
    double *new = whole_run_measure(pairing->after, pairing->before, measure);
    struct spread before = spread_of(old, pairing->before->run_count);
    struct spread after = spread_of(new, pairing->after->run_count);
    struct finding finding =
        finding_of_whole_run(check, measure, check == CHECK_BYTES && pairing->after->is_filtered);
    if (!pairing_take_change(pairing, rules_profiled_design(rules), old, new, &finding))
        return false;

    const struct change *change = &finding.change;
    if (!isnan(change->low)) {
        before.least = before.most = change->before;
        after.least = (change->before + 1) * (1 + change->low) - 1;
        after.most = (change->before + 1) * (1 + change->high) - 1;
    }
    finding.outcome = always_grew(before, after, threshold)   ? OUTCOME_REGRESSION
                      : always_grew(after, before, threshold) ? OUTCOME_IMPROVED
                      : isinf(threshold.percent)              ? OUTCOME_TOLERATED
                                                              : OUTCOME_OK;
    finding.detail = isinf(threshold.percent) ? "no limit" : NULL;
    ARRAY_PUSH(verdict->whole_run, finding);
    return true;
}

static void conclude_size(struct verdict *verdict, enum check check, double max_percent,
                          bool is_measured)
{
    if (isinf(max_percent))
        return;
    if (!is_measured && check == CHECK_MEMORY)
        VERDICT_REFUSE(verdict, "--max-memory-increase needs peak memory, which a CSV file or a "
                                "profile of version 1.0 lacks; record both sides again");
    if (!is_measured)
        return;
    bool fails = verdict_count(verdict, check, OUTCOME_REGRESSION);
    ARRAY_EACH (finding, verdict->whole_run)
        fails |= finding->check == check && finding_fails(finding);
    verdict->results[check] = fails ? RESULT_FAIL : RESULT_PASS;
    verdict->summaries[check] =
        verdict_format(verdict, "%s by over %g%%", fails ? "grew" : "did not grow", max_percent);
}

void count_rule_conclude(struct verdict *verdict, const struct pairing *pairing,
                         const struct comparison_rules *rules, enum run_speed speed)
{
    if (isinf(rules->limits.calls))
        verdict->summaries[CHECK_CALLS] = "turned off";
    else
        conclude_calls(verdict, pairing, rules, speed);
    if (have_bytes(pairing) && !rules->from_table)
        judge_whole_run(verdict, pairing, rules, CHECK_BYTES);
    conclude_size(verdict, CHECK_BYTES, rules->limits.bytes, have_bytes(pairing));
    conclude_size(verdict, CHECK_MEMORY, rules->limits.memory,
                  judge_whole_run(verdict, pairing, rules, CHECK_MEMORY));
}
