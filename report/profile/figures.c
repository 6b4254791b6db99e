#include "profile/figures.h"

void figures_add(struct figures *figures, const struct figures *other)
{
    if (other->timed_calls) {
        if (!figures->timed_calls || other->min_ns < figures->min_ns)
            figures->min_ns = other->min_ns;
        if (other->max_ns > figures->max_ns)
            figures->max_ns = other->max_ns;
    }
    figures->calls = saturating_sum(figures->calls, other->calls);
    figures->total_ns = saturating_sum(figures->total_ns, other->total_ns);
    figures->self_ns = saturating_sum(figures->self_ns, other->self_ns);
    figures->timed_calls = saturating_sum(figures->timed_calls, other->timed_calls);
    figures->timed_ns = saturating_sum(figures->timed_ns, other->timed_ns);
    figures->unfinished_calls = saturating_sum(figures->unfinished_calls, other->unfinished_calls);
    figures->wait_ns = saturating_sum(figures->wait_ns, other->wait_ns);
    figures->preempted_ns = saturating_sum(figures->preempted_ns, other->preempted_ns);
    figures->faults = saturating_sum(figures->faults, other->faults);
    figures->bytes = saturating_sum(figures->bytes, other->bytes);
    figures->errors = saturating_sum(figures->errors, other->errors);
    figures->flags |= other->flags;
    latency_merge(&figures->latency, &other->latency);
}

static uint64_t within_extremes(const struct figures *figures, uint64_t ns)
{
    return ns < figures->min_ns ? figures->min_ns : ns > figures->max_ns ? figures->max_ns : ns;
}

void figures_include_mean(struct figures *figures)
{
    uint64_t mean_ns = saturating_round(figures_mean_ns(figures));
    if (figures->timed_calls == 1 || figures->min_ns > figures->max_ns)
        figures->min_ns = figures->max_ns = mean_ns;
    else if (mean_ns < figures->min_ns)
        figures->min_ns = mean_ns;
    else if (mean_ns > figures->max_ns)
        figures->max_ns = mean_ns;
}

static uint64_t calls_not_in_histogram(const struct figures *figures)
{
    return saturating_difference(figures->timed_calls, latency_calls(&figures->latency));
}

void figures_subtract(struct figures *figures, const struct figures *earlier)
{
    /* What is left of an idle context's times is only a better estimate of the clock's rate. */
    if (figures->calls == earlier->calls && figures->timed_calls == earlier->timed_calls &&
        !earlier->unfinished_calls) {
        figures_free(figures);
        return;
    }
    bool histogram_fell_behind = calls_not_in_histogram(figures) > calls_not_in_histogram(earlier);
    figures->calls = saturating_difference(figures->calls, earlier->calls);
    figures->total_ns = saturating_difference(figures->total_ns, earlier->total_ns);
    figures->self_ns = saturating_difference(figures->self_ns, earlier->self_ns);
    figures->timed_calls = saturating_difference(figures->timed_calls, earlier->timed_calls);
    figures->timed_ns = saturating_difference(figures->timed_ns, earlier->timed_ns);
    figures->unfinished_calls =
        saturating_difference(figures->unfinished_calls, earlier->unfinished_calls);
    figures->wait_ns = saturating_difference(figures->wait_ns, earlier->wait_ns);
    figures->preempted_ns = saturating_difference(figures->preempted_ns, earlier->preempted_ns);
    figures->faults = saturating_difference(figures->faults, earlier->faults);
    figures->bytes = saturating_difference(figures->bytes, earlier->bytes);
    figures->errors = saturating_difference(figures->errors, earlier->errors);
    latency_subtract(&figures->latency, &earlier->latency);
    if (!figures->timed_calls) {
        figures->timed_ns = figures->min_ns = figures->max_ns = 0;
        latency_free(&figures->latency);
    } else if (earlier->timed_calls) {
        uint64_t min_ns = figures_quantile_ns(figures, 0), max_ns = figures_quantile_ns(figures, 1);
        /* An old extreme can seem to be a new record, as the corrections to it move a little. */
        if (figures->min_ns >= earlier->min_ns || figures->min_ns < min_ns / 2)
            figures->min_ns = min_ns;
        if (latency_bucket(figures->max_ns) <= latency_bucket(earlier->max_ns) ||
            (figures->max_ns / 2 > max_ns &&
             figures->max_ns - earlier->max_ns < earlier->max_ns / 4))
            figures->max_ns = max_ns;
        figures_include_mean(figures);
        if (!figures_have_quantiles(figures) && (histogram_fell_behind || !figures->latency.count))
            figures->flags |= FIGURES_NO_EXTREMES;
    }
}

bool figures_have_extremes(const struct figures *figures)
{
    return figures->timed_calls && !(figures->flags & FIGURES_NO_EXTREMES);
}

bool figures_have_quantiles(const struct figures *figures)
{
    return figures_have_extremes(figures) &&
           calls_not_in_histogram(figures) <= 1 + figures->timed_calls / 200;
}

double figures_mean_ns(const struct figures *figures)
{
    return (double)figures->timed_ns / (double)figures->timed_calls;
}

uint64_t figures_quantile_ns(const struct figures *figures, double fraction)
{
    /* A process can be killed between counting its only call and adding it to the histogram. */
    if (!figures->latency.count)
        return within_extremes(figures, saturating_round(figures_mean_ns(figures)));
    return within_extremes(figures, latency_quantile_ns(&figures->latency, fraction));
}

void figures_free(struct figures *figures)
{
    latency_free(&figures->latency);
    *figures = (struct figures){ 0 };
}
