#include "gate/trial.h"

#include "gate/fitness.h"
#include "gate/rank_test.h"

#include <math.h>
#include <string.h>

/* With fewer or shorter calls, a median says little about the machine's speed. */
enum { LEAST_PACE_CALLS = 20, LEAST_PACE_NS = 50 };

static size_t run_count(const struct trial *trial)
{
    return run_groups_count(trial->groups);
}

static double *measure_pair(const struct pairing *pairing, const struct pair *pair,
                            enum measure measure)
{
    size_t before_runs = pairing->before->run_count;
    double *values = allocate(before_runs + pairing->after->run_count, sizeof *values);
    tallies_measure(pairing->before, pair->before, measure, values);
    tallies_measure(pairing->after, pair->after, measure, values + before_runs);
    return values;
}

static bool all_known(const double *values, size_t count)
{
    for (size_t i = 0; i < count; i++)
        if (isnan(values[i]))
            return false;
    return true;
}

static void add_medians(struct part *part, const struct trial *trial, const struct pairing *pairing,
                        const struct pair *pair)
{
    double *median_ns = measure_pair(pairing, pair, MEASURE_P50);
    double *calls = measure_pair(pairing, pair, MEASURE_CALLS);
    size_t count = run_count(trial);
    double *steady_ns = allocate(count, sizeof *steady_ns);
    for (size_t run = 0; run < count; run++)
        steady_ns[run] = calls[run] > 0 ? median_ns[run] * calls[run] : 0;
    if (all_known(steady_ns, count))
        part->steady_ns = steady_ns;
    else
        free(steady_ns);

    if (part->steady_ns && spread_of(calls, count).least >= LEAST_PACE_CALLS &&
        spread_of(median_ns, count).least >= LEAST_PACE_NS)
        part->median_ns = median_ns;
    else
        free(median_ns);
    free(calls);
}

static void add_function(struct trial *trial, const struct pairing *pairing,
                         const struct pair *pair)
{
    double *self_ns = measure_pair(pairing, pair, MEASURE_SELF);
    if (!all_known(self_ns, run_count(trial))) {
        free(self_ns);
        return;
    }
    struct part part = {
        .finding = pairing_finding(pairing, pair, CHECK_TIME, MEASURE_SELF),
        .self_ns = self_ns,
        .total_ns = measure_pair(pairing, pair, MEASURE_TOTAL),
    };
    add_medians(&part, trial, pairing, pair);
    ARRAY_PUSH(trial->parts, part);
}

/* Sets run_ns. The program's own code is a part unless filters say what is of interest. */
static void add_whole_runs(struct trial *trial, const struct pairing *pairing, bool with_own_code)
{
    size_t count = run_count(trial);
    double *own_ns = allocate(count, sizeof *own_ns);
    trial->run_ns = allocate(count, sizeof *trial->run_ns);
    for (size_t run = 0; run < count; run++) {
        struct summary summary =
            run < trial->groups.first_runs
                ? summary_of(pairing->before->profile, run)
                : summary_of(pairing->after->profile, run - trial->groups.first_runs);
        trial->run_ns[run] = (double)summary.total_ns;
        own_ns[run] = (double)(summary.total_ns - summary.profiled_ns);
    }
    if (!with_own_code) {
        free(own_ns);
        return;
    }
    struct part part = {
        .finding = finding_named("(outside profiled calls)", "", CHECK_TIME, MEASURE_SELF),
        .self_ns = own_ns,
        .total_ns = memcpy(allocate(count, sizeof(double)), trial->run_ns, count * sizeof(double)),
    };
    part.finding.short_name = "(own code)";
    ARRAY_PUSH(trial->parts, part);
}

static double *levelled(const struct trial *trial, const struct part *part, const double *ns)
{
    return ns ? pace_level(&trial->pace, ns, part->witness_ns) : NULL;
}

static void level_parts(struct trial *trial)
{
    const double **witnesses = allocate(trial->parts.count, sizeof *witnesses);
    for (size_t i = 0; i < trial->parts.count; i++)
        witnesses[i] = trial->parts.items[i].median_ns;
    trial->pace = pace_of(trial->groups, witnesses, trial->parts.count);
    for (size_t i = 0; i < trial->parts.count; i++) {
        struct part *part = &trial->parts.items[i];
        part->witness_ns = witnesses[i];
        part->levelled_self_ns = levelled(trial, part, part->self_ns);
        part->levelled_steady_ns = levelled(trial, part, part->steady_ns);
    }
    free(witnesses);
}

static void reverse(double *values, size_t count)
{
    for (size_t i = 0; values && i < count / 2; i++) {
        double value = values[i];
        values[i] = values[count - 1 - i];
        values[count - 1 - i] = value;
    }
}

/* With every array reversed, the same test finds what became faster. */
static void test_both_ways(struct trial *trial)
{
    size_t count = trial->parts.count;
    struct part *parts = trial->parts.items;
    struct rank_series *series = allocate(count, sizeof *series);
    for (size_t i = 0; i < count; i++) {
        series[i] = (struct rank_series){ parts[i].self_ns,
                                          { parts[i].steady_ns, parts[i].levelled_self_ns,
                                            parts[i].levelled_steady_ns },
                                          1 };
    }
    struct run_groups swapped = { trial->groups.second_runs, trial->groups.first_runs,
                                  trial->groups.are_paired };
    for (int faster = 0; faster <= 1; faster++) {
        rank_test(series, count, faster ? swapped : trial->groups, trial->limit);
        for (size_t i = 0; i < count; i++) {
            *(faster ? &parts[i].p_faster : &parts[i].p_slower) = series[i].p_value;
            reverse(parts[i].self_ns, run_count(trial));
            reverse(parts[i].steady_ns, run_count(trial));
            reverse(parts[i].levelled_self_ns, run_count(trial));
            reverse(parts[i].levelled_steady_ns, run_count(trial));
        }
    }
    free(series);
}

struct trial trial_hold(const struct pairing *pairing, const struct comparison_rules *rules)
{
    const struct tallies *before = pairing->before, *after = pairing->after;
    struct run_groups groups = { before->run_count, after->run_count,
                                 rules->kind == BASELINE_ALTERNATED };
    struct trial trial = {
        .groups = groups,
        .testable = before->run_count >= RANK_TEST_LEAST_RUNS &&
                    after->run_count >= RANK_TEST_LEAST_RUNS && !fitness_lost_times(before) &&
                    !fitness_lost_times(after),
    };
    ARRAY_EACH (pair, pairing->pairs)
        add_function(&trial, pairing, pair);
    add_whole_runs(&trial, pairing, rules->kind < BASELINE_TABLE && !after->selected);
    double least_ns = LEAST_SHARE * spread_of(trial.run_ns, run_count(&trial)).median;
    trial.limit =
        (struct growth_limit){ rules->max_time_percent / 100, fmax(least_ns, LEAST_GROWTH_NS) };

    if (trial.testable) {
        level_parts(&trial);
        test_both_ways(&trial);
    }
    return trial;
}

static void part_free(struct part *part)
{
    free(part->self_ns);
    free(part->total_ns);
    free(part->steady_ns);
    free(part->levelled_self_ns);
    free(part->levelled_steady_ns);
    free(part->median_ns);
}

void trial_free(struct trial *trial)
{
    ARRAY_EACH (part, trial->parts)
        part_free(part);
    ARRAY_FREE(trial->parts);
    pace_free(&trial->pace);
    free(trial->run_ns);
}
