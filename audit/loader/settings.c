#include "loader/settings.h"

#include "base/heap.h"
#include "base/startup.h"
#include "base/text.h"
#include "base/warn.h"
#include "common/filter.h"
#include "common/setting_values.h"
#include "record/descriptors.h"
#include "record/engine.h"

struct settings settings;

static bool accept(const char *name, const char *problem)
{
    if (problem)
        WARN("not recording: ", name, "=", startup_variable(name), ": ", problem);
    return !problem;
}

static bool read_mode(const char *name)
{
    const char *value = startup_variable(name);
    return !value || accept(name, setting_parse_mode(value, &settings.recording.mode));
}

static bool read_limit(const char *name)
{
    const char *value = startup_variable(name);
    unsigned megabytes = 0;
    bool is_good = !value || accept(name, setting_parse_megabytes(value, &megabytes));

    settings.recording.limit_bytes = (size_t)megabytes << 20;
    return is_good;
}

static bool read_paths(const char *name)
{
    const char *value = startup_variable(name);
    bool is_on = value && text_equals(value, "1");

    if (is_on)
        descriptors_start();
    return !value || is_on || text_equals(value, "0") || accept(name, "it must be 0 or 1");
}

/* A copy, because servers overwrite their environment to set a process title. */
static const char *kept(const char *text)
{
    return text ? heap_copy_text(text) : NULL;
}

static bool read_filter(const char *name, const char **filter)
{
    *filter = kept(startup_variable(name));
    return !*filter || accept(name, filter_problem(*filter));
}

/* Otherwise each child that starts in another folder would print the loader's complaint. */
static void anchor_module_path(void)
{
    const char *list = startup_variable("LD_AUDIT");

    if (list && text_file_name(list) != list && !filter_glob_matches("*[:$]*", 6, list))
        startup.auditors = (char *)startup_path_variable("LD_AUDIT");
}

bool settings_read(void)
{
    struct store_description *recording = &settings.recording;

    anchor_module_path();
    recording->mode = REC_MODE_SAMPLE;
    recording->engine = engine->kind;
    recording->program = kept(startup.executed_path);
    settings.folder = startup_path_variable("AUDITPROF_OUTPUT");
    settings.plan = kept(startup_path_variable("AUDITPROF_PLAN"));
    return read_mode("AUDITPROF_MODE") && read_limit("AUDITPROF_MAX_MB") &&
           read_paths("AUDITPROF_PATHS") && read_filter("AUDITPROF_INCLUDE", &recording->include) &&
           read_filter("AUDITPROF_EXCLUDE", &recording->exclude) &&
           read_filter("AUDITPROF_FROM", &recording->from) &&
           read_filter(SETTING_EVERY_ROUTE, &settings.every_route);
}
