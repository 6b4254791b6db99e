#include "base/clock.h"
#include "profile/rows.h"
#include "views/live/screen.h"
#include "views/views.h"

#include <unistd.h>

static struct error *check(const struct query *query)
{
    if (query->format || query->output_path)
        return error_new("--watch draws on the terminal; for a file or another format use "
                         "--interval SECONDS");
    if (!isatty(STDIN_FILENO) || !isatty(STDOUT_FILENO))
        return error_new("--watch needs a terminal; use --interval SECONDS without it");
    return NULL;
}

static struct error *show(struct report *report)
{
    uint64_t interval_ns = report->query->interval_ns;
    struct readings readings = { .source = &report->source };
    struct error *error = readings_take(&readings);
    if (!error)
        error = screen_watch(&readings, &report->names, interval_ns ? interval_ns : NS_PER_SECOND);
    if (!error) {
        report->profile = readings.whole;
        readings.whole = NULL;
        names_demangle(&report->names, report->profile);
    }
    readings_free(&readings);
    return error;
}

const struct view watch_view = {
    .keys = BY_ANY_CALL | BY_PATH, .is_live = true, .check = check, .show = show
};
