#include "query/readings.h"

#include "base/clock.h"
#include "profile/summary.h"

#include <errno.h>

/* What `weights` holds, less what `earlier` does, unless that is NULL. */
static struct profile *figures_since(const struct profile *weights, const struct profile *earlier)
{
    struct profile *profile = profile_new(DETAIL_THREADS);
    profile_merge(profile, weights, 0);
    if (earlier)
        profile_subtract(profile, earlier);
    ARRAY_EACH (context, profile->contexts) {
        struct figures *figures = &context->figures;
        bool had_room =
            !(profile_process_of(profile, context)->flags & (REC_LIMIT_REACHED | REC_STORAGE_FULL));
        if ((figures->flags & FIGURES_ESTIMATED) && had_room && figures->latency.count) {
            latency_scale_to(&figures->latency, figures->timed_calls);
            figures->flags &= ~FIGURES_NO_EXTREMES;
        }
    }
    return profile;
}

struct error *readings_take(struct readings *readings)
{
    uint64_t now_ns = clock_now_ns();
    struct profile *weights;
    TRY(load_profile(readings->source, NEED_THREADS | NEED_WEIGHTS, &weights));
    if (readings->weights) {
        profile_free(readings->change);
        readings->change = figures_since(weights, readings->weights);
        readings->change_ns = now_ns - readings->read_at_ns;
    }
    profile_free(readings->weights);
    readings->weights = weights;
    profile_free(readings->whole);
    readings->whole = figures_since(weights, NULL);
    readings->read_at_ns = now_ns;
    readings->is_running = summary_of(weights, NO_INDEX).process_flags & PROCESS_RUNNING;
    return NULL;
}

void readings_free(struct readings *readings)
{
    profile_free(readings->weights);
    profile_free(readings->whole);
    profile_free(readings->change);
}

static void sleep_until(uint64_t monotonic_ns)
{
    struct timespec end = { (time_t)(monotonic_ns / NS_PER_SECOND), monotonic_ns % NS_PER_SECOND };
    while (clock_nanosleep(CLOCK_MONOTONIC, TIMER_ABSTIME, &end, NULL) == EINTR)
        continue;
}

struct error *readings_of_interval(struct source *source, struct profile **profile)
{
    struct readings readings = { .source = source };
    struct error *error = readings_take(&readings);
    bool was_running = readings.is_running;
    if (!error) {
        sleep_until(readings.read_at_ns + source->query->interval_ns);
        error = readings_take(&readings);
    }
    /* A process in another container or on another machine shows only by its calls. */
    if (!error && !was_running && !summary_of(readings.change, NO_INDEX).calls)
        error = error_new("--interval needs a running program, and this run has ended");
    if (!error) {
        *profile = readings.change;
        readings.change = NULL;
    }
    readings_free(&readings);
    return error;
}
