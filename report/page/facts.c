#include "page/facts.h"

#include "base/clock.h"
#include "formats/json_value.h"
#include "profile/notices.h"
#include "profile/summary.h"

#include <time.h>

static void add_fact(json_t *facts, const char *name, const char *value)
{
    if (*value)
        json_array_append_new(facts, json_pack("[so]", name, json_text(value)));
}

static void add_start(json_t *facts, uint64_t unix_ns)
{
    time_t seconds = unix_ns / NS_PER_SECOND;
    struct tm parts;
    char text[64];
    if (seconds && gmtime_r(&seconds, &parts) && strftime(text, sizeof text, "%F %T UTC", &parts))
        add_fact(facts, "Started", text);
}

json_t *facts_json(const struct profile *profile)
{
    struct summary summary = summary_of(profile, NO_INDEX);
    json_t *facts = json_array();
    add_fact(facts, "Program", summary.program);
    if (profile->runs.count)
        add_start(facts, profile->runs.items[0].start_unix_ns);
    for (enum rec_mode mode = REC_MODE_TIME; mode <= REC_MODE_COUNT; mode++) {
        if (summary.modes & 1U << mode)
            add_fact(facts, "Mode", summary_mode_name(mode));
    }
    if (summary.run_count > 1)
        add_fact(facts, "Runs, summed", figure_count(summary.run_count).text);
    add_fact(facts, "Processes", figure_count(summary.process_count).text);
    add_fact(facts, "Threads", figure_count(summary.thread_count).text);
    if (summary.clock_step_ps && summary.figures_flags & FIGURES_TIMED)
        add_fact(facts, "Clock step", figure_duration(summary.clock_step_ps / 1e3).text);
    if (profile->processes.count) {
        const struct process *first = &profile->processes.items[0];
        add_fact(facts, "Recorded only", first->include);
        add_fact(facts, "Not recorded", first->exclude);
        add_fact(facts, "Calls from", first->from);
        add_fact(facts, "Inner functions", first->planned);
    }
    return facts;
}

static void add_unseen(json_t *unseen, const char *mangled, const char *name, const char *object,
                       const char *cause)
{
    json_array_append_new(unseen,
                          json_pack("{sosososs}", "mangled", json_text(mangled), "name",
                                    json_text(name), "object", json_text(object), "cause", cause));
}

json_t *facts_unseen_json(const struct profile *profile)
{
    json_t *unseen = json_array();
    ARRAY_EACH (note, profile->notes) {
        if (note->kind != REC_NOTE_LAUNCHED) {
            add_unseen(unseen, note->name, note->short_name,
                       note->object == NO_INDEX ? "" : profile->objects.items[note->object].name,
                       notices_cause(note));
        }
    }
    ARRAY_EACH (function, profile->functions) {
        if (function->flags & REC_FUNCTION_INLINED) {
            add_unseen(unseen, function->mangled, function->short_name, function->library,
                       "where it was inlined it is not counted");
        }
    }
    return unseen;
}
