#include "gate/time_rule.h"

#include "base/text.h"
#include "common/call_facts.h"
#include "gate/fitness.h"
#include "gate/whole_run.h"

/* No smaller growth matters: in any time; and in a function's, as a share of the run and of what
   the run grew by. */
#define LEAST_GROWTH_NS 1e5
#define LEAST_SHARE_OF_RUN 0.01
#define LEAST_SHARE_OF_GROWTH 0.1

#define SHARE_TO_EXPLAIN 0.75 /* of a slowdown, by the functions that are blamed */

struct inquiry {
    struct verdict *verdict;
    const struct pairing *pairing;
    const struct comparison_rules *rules;
    double limit;             /* as a fraction */
    double least_function_ns; /* of growth that matters */
    bool run_seems_slower;    /* by its estimate alone */
};

static void add_whole_run(const struct inquiry *inquiry, enum measure measure)
{
    const struct pairing *pairing = inquiry->pairing;
    struct verdict *verdict = inquiry->verdict;
    struct finding finding = finding_of_whole_run(CHECK_TIME, measure, pairing->after->is_filtered);
    if (whole_run_take_time(pairing, inquiry->rules, &finding))
        ARRAY_PUSH(verdict->whole_run, finding);
}

static bool surely_fell(const struct change *change, double fraction, double least_ns)
{
    struct change reverse = { .before = change->after, .after = change->before };
    return change->high < 0 && change_exceeds(&reverse, fraction, least_ns);
}

/* Growth is taken to have only moved, until the whole run is judged. */
static void add_function(const struct inquiry *inquiry, struct finding finding, double *before,
                         double *after)
{
    if (!pairing_take_change(inquiry->pairing, rules_profiled_design(inquiry->rules), before, after,
                             &finding))
        return;
    if (change_exceeds(&finding.change, inquiry->limit, inquiry->least_function_ns))
        finding.outcome = finding.change.low > 0 ? OUTCOME_MOVED
                          : isnan(finding.change.low) && inquiry->run_seems_slower
                              ? OUTCOME_INCONCLUSIVE
                              : OUTCOME_OK;
    else if (surely_fell(&finding.change, inquiry->limit, inquiry->least_function_ns))
        finding.outcome = OUTCOME_IMPROVED;
    ARRAY_PUSH(inquiry->verdict->findings, finding);
}

static void add_functions(const struct inquiry *inquiry, const struct pairing *pairing,
                          enum measure shown_as)
{
    /* A processor profile's self times hold no waiting. */
    enum measure measure = pairing == inquiry->pairing ? shown_as : MEASURE_SELF;
    ARRAY_EACH (pair, pairing->pairs)
        add_function(inquiry,
                     pairing_finding(inquiry->verdict, pairing, pair, CHECK_TIME, shown_as),
                     tallies_measure(pairing->before, pair->before, measure),
                     tallies_measure(pairing->after, pair->after, measure));
}

static void add_own_code(const struct inquiry *inquiry)
{
    struct finding rest = finding_named("(outside profiled calls)", "", CHECK_TIME, MEASURE_SELF);
    rest.short_name = "(own code)";
    add_function(inquiry, rest, whole_run_rest(inquiry->pairing->before),
                 whole_run_rest(inquiry->pairing->after));
}

/* A function's time is far less noisy than the run's, so it can confirm the run's estimate. */
static bool has_clear_growth(const struct inquiry *inquiry)
{
    ARRAY_EACH (finding, inquiry->verdict->findings)
        if (finding->check == CHECK_TIME && finding->outcome == OUTCOME_MOVED &&
            finding->change.low > inquiry->limit)
            return true;
    return false;
}

/* Batches cannot tell a slower program from a slower machine, so the run's own interval must be
   over the user's whole limit. `*is_clear` says whether it is all on one side of the limit. */
static enum run_speed speed_of(const struct inquiry *inquiry, const struct change *change,
                               double limit, bool *is_clear)
{
    bool is_paired = inquiry->rules->design != DESIGN_BATCHES;
    limit = fmax(limit, LEAST_GROWTH_NS / fmax(change->before, 1));
    *is_clear =
        change->low > (is_paired ? limit : fmax(limit, inquiry->limit)) || change->high <= limit;
    if (isnan(change->low))
        return RUN_SPEED_UNKNOWN;
    if (*is_clear)
        return change->low > limit ? RUN_SLOWER : RUN_NO_SLOWER;
    if (!change_exceeds(change, limit, 0))
        return RUN_SEEMS_NO_SLOWER;
    return (is_paired && change->low > 0) || has_clear_growth(inquiry) ? RUN_SLOWER
                                                                       : RUN_SEEMS_SLOWER;
}

static enum run_speed judge_whole_run(const struct inquiry *inquiry, double limit)
{
    struct verdict *verdict = inquiry->verdict;
    enum run_speed worst = verdict->whole_run.count ? RUN_NO_SLOWER : RUN_SPEED_UNKNOWN;
    bool is_clearly_slower = false;
    ARRAY_EACH (finding, verdict->whole_run) {
        bool is_clear;
        enum run_speed speed = speed_of(inquiry, &finding->change, limit, &is_clear);
        is_clearly_slower |= is_clear && speed == RUN_SLOWER;
        worst = speed > worst ? speed : worst;
        finding->outcome = speed == RUN_SLOWER      ? OUTCOME_REGRESSION
                           : speed != RUN_NO_SLOWER ? OUTCOME_INCONCLUSIVE
                           : surely_fell(&finding->change, 0, LEAST_GROWTH_NS) ? OUTCOME_IMPROVED
                                                                               : OUTCOME_OK;
    }
    verdict->needs_more_runs = worst != RUN_NO_SLOWER && !is_clearly_slower;
    return worst;
}

/* A wait for other threads or processes grows whenever they slow down. */
static bool waits_for_others(const struct finding *finding)
{
    const struct call_facts *facts = call_facts_of(finding->mangled);
    return finding->measure == MEASURE_SELF && facts->role == ROLE_IDLES &&
           facts->awaited != AWAITS_TIME;
}

static struct finding *next_suspect(struct verdict *verdict, enum outcome outcome)
{
    struct finding *best = NULL;
    ARRAY_EACH (finding, verdict->findings) {
        if (finding->check != CHECK_TIME || finding->outcome != outcome ||
            change_added(&finding->change) <= 0)
            continue;
        if (!best || (waits_for_others(finding) != waits_for_others(best)
                          ? waits_for_others(best)
                          : change_added(&finding->change) > change_added(&best->change)))
            best = finding;
    }
    return best;
}

/* Among many functions some grow by chance, so no more are blamed than the slowdown needs. One
 * whose growth is not clear is blamed only if the others explain little. */
static void blame_functions(struct verdict *verdict)
{
    double slowdown_ns = 0, explained_ns = 0;
    ARRAY_EACH (finding, verdict->whole_run)
        slowdown_ns = fmax(slowdown_ns, change_added(&finding->change));
    struct finding *suspect;
    while (explained_ns < SHARE_TO_EXPLAIN * slowdown_ns &&
           (suspect = next_suspect(verdict, OUTCOME_MOVED))) {
        suspect->outcome = OUTCOME_REGRESSION;
        explained_ns += change_added(&suspect->change);
    }
    suspect = next_suspect(verdict, OUTCOME_OK);
    if (suspect && explained_ns < (1 - SHARE_TO_EXPLAIN) * slowdown_ns) {
        suspect->outcome = OUTCOME_REGRESSION;
        suspect->detail = "grew most";
    }
}

static void settle_functions(struct verdict *verdict, enum run_speed speed)
{
    if (speed == RUN_SLOWER)
        blame_functions(verdict);
    ARRAY_EACH (finding, verdict->findings)
        if (finding->check == CHECK_TIME && finding->outcome == OUTCOME_MOVED &&
            speed != RUN_NO_SLOWER)
            finding->outcome = OUTCOME_INCONCLUSIVE;
}

static void advise(struct verdict *verdict, enum design design)
{
    static const char *const remedies[] = {
        [DESIGN_BATCHES] = ("alternate the two builds with --baseline-command, or record each side "
                            "with a higher --repeat"),
        [DESIGN_PAIRS] = "leave out --repeat",
        [DESIGN_ADDED_PAIRS] = "raise --max-seconds",
    };
    VERDICT_CAVEAT(verdict, "For a verdict on time, %s.", remedies[design]);
}

static const char *describe_runs(struct verdict *verdict, const struct comparison_rules *rules)
{
    if (whole_run_is_native(rules))
        return verdict_format(verdict, "%zu pairs of native runs", verdict->native_run_count);
    if (rules->design == DESIGN_BATCHES)
        return verdict_format(verdict, "%zu runs against %zu", verdict->run_count,
                              verdict->baseline_run_count);
    return verdict_format(verdict, "%zu pairs of runs", verdict->run_count);
}

static void conclude(struct verdict *verdict, const struct comparison_rules *rules,
                     enum run_speed speed, double limit, bool anything_grew)
{
    verdict->results[CHECK_TIME] = speed == RUN_NO_SLOWER ? RESULT_PASS
                                   : speed == RUN_SLOWER  ? RESULT_FAIL
                                                          : RESULT_INCONCLUSIVE;
    bool fails_anyway = verdict_count(verdict, CHECK_CALLS, OUTCOME_REGRESSION) ||
                        verdict_count(verdict, CHECK_BYTES, OUTCOME_REGRESSION);
    if (verdict->results[CHECK_TIME] == RESULT_INCONCLUSIVE && !fails_anyway)
        advise(verdict, rules->design);
    if (speed == RUN_SPEED_UNKNOWN) {
        verdict->summaries[CHECK_TIME] =
            rules->from_table
                ? "a CSV baseline does not keep each run's times"
                : verdict_format(verdict, "%zu run%s against %zu, too few for a verdict",
                                 verdict->run_count, text_plural(verdict->run_count),
                                 verdict->baseline_run_count);
        return;
    }
    double lowest = 0, highest = 0;
    ARRAY_EACH (finding, verdict->whole_run) {
        lowest = fmax(lowest, finding->change.low);
        highest = fmax(highest, finding->change.high);
    }
    const char *runs = describe_runs(verdict, rules);
    const char *bound = verdict_format(
        verdict, anything_grew ? "%g%%, halved as a function grew" : "%g%%", 100 * limit);
    if (speed == RUN_SLOWER)
        verdict->summaries[CHECK_TIME] =
            verdict_format(verdict, "%s show a slowdown of %.1f to %.1f%% (limit %s)", runs,
                           100 * lowest, 100 * highest, bound);
    else if (highest > 0)
        verdict->summaries[CHECK_TIME] =
            verdict_format(verdict, "%s rule out %sa slowdown over %.1f%% (limit %s)", runs,
                           speed == RUN_NO_SLOWER ? "" : "only ", ceil(1000 * highest) / 10, bound);
    else
        verdict->summaries[CHECK_TIME] = verdict_format(verdict, "%s rule out any slowdown", runs);
}

enum run_speed time_rule_judge(struct verdict *verdict, const struct pairing *pairing,
                               const struct pairing *processor,
                               const struct comparison_rules *rules)
{
    verdict->summaries[CHECK_TIME] =
        isinf(rules->limits.time)
            ? "turned off"
            : fitness_why_times_differ(pairing->before, pairing->after, rules->from_table);
    if (verdict->summaries[CHECK_TIME])
        return RUN_SPEED_UNKNOWN;

    struct inquiry inquiry = { verdict,         pairing, rules, rules->limits.time / 100,
                               LEAST_GROWTH_NS, false };
    add_whole_run(&inquiry, MEASURE_CPU);
    add_whole_run(&inquiry, MEASURE_ELAPSED);
    ARRAY_EACH (finding, verdict->whole_run) {
        double least_ns = fmax(LEAST_SHARE_OF_RUN * finding->change.before,
                               LEAST_SHARE_OF_GROWTH * change_added(&finding->change));
        inquiry.least_function_ns = fmax(inquiry.least_function_ns, least_ns);
        inquiry.run_seems_slower |=
            change_exceeds(&finding->change, inquiry.limit, LEAST_GROWTH_NS);
    }
    add_functions(&inquiry, processor ? processor : pairing,
                  processor ? MEASURE_CPU : MEASURE_SELF);
    if (!processor && !rules->from_table && !pairing->after->is_filtered)
        add_own_code(&inquiry);

    bool anything_grew = verdict_count(verdict, CHECK_TIME, OUTCOME_MOVED) ||
                         verdict_count(verdict, CHECK_CALLS, OUTCOME_MOVED);
    double limit = inquiry.limit * (anything_grew ? MOVED_WORK_SHARE_OF_LIMIT : 1);
    enum run_speed speed = judge_whole_run(&inquiry, limit);
    if (speed == RUN_SPEED_UNKNOWN && inquiry.run_seems_slower &&
        rules->design == DESIGN_ADDED_PAIRS)
        VERDICT_DOUBT(verdict, "the run seems slower, and the time ran out before there were "
                               "enough pairs to tell; raise --max-seconds");
    settle_functions(verdict, speed);
    conclude(verdict, rules, speed, limit, anything_grew);
    return speed;
}
