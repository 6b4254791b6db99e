#include "query/readings.h"

#include "base/clock.h"
#include "profile/summary.h"

#include <errno.h>

struct error *readings_take(struct readings *readings)
{
    uint64_t now_ns = clock_now_ns();
    struct profile *whole;
    TRY(load_profile(readings->source, NEED_THREADS, &whole));
    if (readings->whole) {
        profile_free(readings->change);
        readings->change = profile_new(DETAIL_THREADS);
        profile_merge(readings->change, whole, 0);
        profile_subtract(readings->change, readings->whole);
        readings->change_ns = now_ns - readings->read_at_ns;
    }
    profile_free(readings->whole);
    readings->whole = whole;
    readings->read_at_ns = now_ns;
    readings->is_running = summary_of(whole, NO_INDEX).process_flags & PROCESS_RUNNING;
    return NULL;
}

void readings_free(struct readings *readings)
{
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
