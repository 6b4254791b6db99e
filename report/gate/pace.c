#include "gate/pace.h"

#include "base/memory.h"
#include "gate/measure.h"

#include <math.h>

/* A function that was improved would pass for a faster machine, and make the others look slow. One
   that slowed more than a busy sibling core can explain would hide their growth. */
#define IMPROVED_RATIO 0.95
#define OUTLIER_FACTOR 2.0

/* Time goes with a power of the pace. It is taken to be the usual one until the pace varies by more
   than a histogram's rounding. */
#define USUAL_POWER 3.0
#define HIGHEST_POWER 5.0
#define ROUNDING 0.02

static double ratio_of(struct run_groups groups, const double *median_ns)
{
    struct growth growth =
        groups.are_paired ? growth_of(groups, median_ns) : growth_of_medians(groups, median_ns);
    return growth.after_ns / growth.before_ns;
}

struct pace pace_of(struct run_groups groups, const double **medians_ns, size_t count)
{
    struct pace pace = { groups, allocate(run_groups_count(groups), sizeof(double)), 0 };
    double *ratios = allocate(count, sizeof *ratios);
    for (size_t i = 0; i < count; i++)
        ratios[i] = medians_ns[i] ? ratio_of(groups, medians_ns[i]) : NAN;
    double highest = fmax(spread_of(ratios, count).median, 1) * OUTLIER_FACTOR;
    for (size_t i = 0; i < count; i++) {
        if (!medians_ns[i] || ratios[i] < IMPROVED_RATIO || ratios[i] > highest) {
            medians_ns[i] = NULL;
            continue;
        }
        for (size_t run = 0; run < run_groups_count(groups); run++)
            pace.log_sums[run] += log(medians_ns[i][run]);
        pace.witnesses++;
    }
    free(ratios);
    return pace;
}

static double mean_of(const double *values, size_t count)
{
    double sum = 0;
    for (size_t i = 0; i < count; i++)
        sum += values[i];
    return sum / (double)count;
}

struct fit {
    double products, squares;
};

static void fit_group(struct fit *fit, const double *log_paces, const double *ns, size_t count)
{
    double mean = mean_of(log_paces, count);
    for (size_t run = 0; run < count; run++) {
        double deviation = log_paces[run] - mean;
        fit->products += deviation * log1p(ns[run]) + ROUNDING * ROUNDING * USUAL_POWER;
        fit->squares += deviation * deviation + ROUNDING * ROUNDING;
    }
}

/* Least squares within each group, so that a change between the groups does not affect it. */
static double fit_power(struct run_groups groups, const double *log_paces, const double *ns)
{
    struct fit fit = { 0, 0 };
    fit_group(&fit, log_paces, ns, groups.first_runs);
    fit_group(&fit, log_paces + groups.first_runs, ns + groups.first_runs, groups.second_runs);
    return fmin(fmax(fit.products / fit.squares, 0), HIGHEST_POWER);
}

size_t pace_other_witnesses(const struct pace *pace, const double *own_median_ns)
{
    return pace->witnesses - (own_median_ns != NULL);
}

static double *log_paces_without(const struct pace *pace, const double *own_median_ns)
{
    size_t count = run_groups_count(pace->groups);
    size_t others = pace_other_witnesses(pace, own_median_ns);
    double *log_paces = allocate(count, sizeof *log_paces);
    for (size_t run = 0; others && run < count; run++)
        log_paces[run] =
            (pace->log_sums[run] - (own_median_ns ? log(own_median_ns[run]) : 0)) / (double)others;
    return log_paces;
}

double pace_stretch_at_best(const struct pace *pace, const double *own_median_ns)
{
    double *log_paces = log_paces_without(pace, own_median_ns);
    double before = spread_of(log_paces, pace->groups.first_runs).least;
    double after = spread_of(log_paces + pace->groups.first_runs, pace->groups.second_runs).least;
    free(log_paces);
    return exp(USUAL_POWER * (after - before));
}

double *pace_level(const struct pace *pace, const double *ns, const double *own_median_ns)
{
    size_t count = run_groups_count(pace->groups);
    double *log_paces = log_paces_without(pace, own_median_ns);
    double power = fit_power(pace->groups, log_paces, ns), mean = mean_of(log_paces, count);
    double *levelled_ns = allocate(count, sizeof *levelled_ns);
    for (size_t run = 0; run < count; run++)
        levelled_ns[run] = ns[run] * exp(power * (mean - log_paces[run]));
    free(log_paces);
    return levelled_ns;
}

void pace_free(struct pace *pace)
{
    free(pace->log_sums);
}
