/* --interval and --watch. Both only read the recordings, so the program never waits for them. */
#include "base/clock.h"
#include "cli/options.h"
#include "profile/summary.h"
#include "views/live/sampler.h"
#include "views/live/screen.h"

#include <errno.h>
#include <unistd.h>

#define SHORTEST_SECONDS 0.01
enum { LONGEST_SECONDS = 7 * 24 * 3600 };

static uint64_t interval_ns = NS_PER_SECOND;

static struct error *apply_interval(struct request *request, const char *value)
{
    (void)request;
    double seconds;
    TRY(options_number(value, "s", &seconds));
    if (seconds < SHORTEST_SECONDS || seconds > LONGEST_SECONDS)
        return error_new("'%s' is not from %g to %d seconds", value, SHORTEST_SECONDS,
                         LONGEST_SECONDS);
    interval_ns = (uint64_t)(seconds * NS_PER_SECOND);
    return NULL;
}

static struct error *check(struct request *request)
{
    if (request->roles[ROLE_VIEW] != &live_feature)
        return NULL;
    if (request->roles[ROLE_FORMAT] || request->output_path)
        return error_new("--watch draws on the terminal; for a file or another format use "
                         "--interval SECONDS");
    if (!isatty(STDIN_FILENO) || !isatty(STDOUT_FILENO))
        return error_new("--watch needs a terminal; use --interval SECONDS without it");
    return NULL;
}

static void sleep_until(uint64_t monotonic_ns)
{
    struct timespec end = { (time_t)(monotonic_ns / NS_PER_SECOND), monotonic_ns % NS_PER_SECOND };
    while (clock_nanosleep(CLOCK_MONOTONIC, TIMER_ABSTIME, &end, NULL) == EINTR)
        continue;
}

static struct error *load_interval(struct request *request)
{
    struct sampler sampler = { .request = request };
    struct error *error = sampler_read(&sampler);
    bool was_running = sampler.is_running;
    if (!error) {
        sleep_until(sampler.read_at_ns + interval_ns);
        error = sampler_read(&sampler);
    }
    /* A process in another container or on another machine shows only by its calls. */
    if (!error && !was_running && !summary_of(sampler.change, NO_INDEX).calls)
        error = error_new("--interval needs a running program, and this run has ended");
    if (!error) {
        request->profile = sampler.change;
        sampler.change = NULL;
    }
    sampler_free(&sampler);
    return error;
}

static struct error *watch(struct request *request)
{
    struct sampler sampler = { .request = request };
    struct error *error = sampler_read(&sampler);
    if (!error)
        error = screen_watch(&sampler, interval_ns);
    /* For the notices, and for --save. */
    if (!error) {
        request->profile = sampler.whole;
        sampler.whole = NULL;
        error = request_load(request, 0);
    }
    sampler_free(&sampler);
    return error;
}

static const struct option_spec options[] = {
    { .name = "watch",
      .help = "show a running program's call rates and latencies, like top",
      .section = SECTION_LIVE,
      .role = ROLE_VIEW },
    { .name = "interval",
      .argument = "SECONDS",
      .help = "report only what happens in the next SECONDS; with --watch, refresh that often "
              "(default: 1)",
      .section = SECTION_LIVE,
      .role = ROLE_SOURCE,
      .apply = apply_interval },
    { 0 },
};

const struct feature live_feature = {
    .options = options, .check = check, .load = load_interval, .run = watch
};
