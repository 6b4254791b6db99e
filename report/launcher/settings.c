#include "launcher/settings.h"

#include "common/setting_values.h"
#include "gate/gate.h"
#include "profile/rows.h"
#include "sampler/sampler.h"

#include <string.h>

enum { MAX_RUNS = 10000, USUAL_MAX_SECONDS = 60 };

static struct error *refusal(const char *value, const char *problem)
{
    return problem ? error_new("'%s': %s", value, problem) : NULL;
}

static struct error *set_mode(void *options, const char *value)
{
    struct settings *settings = options;
    enum rec_mode mode;
    settings->mode = value;
    return refusal(value, setting_parse_mode(value, &mode));
}

static struct error *set_max_mb(void *options, const char *value)
{
    struct settings *settings = options;
    unsigned megabytes;
    settings->max_mb = value;
    return refusal(value, setting_parse_megabytes(value, &megabytes));
}

static struct error *set_engine(void *options, const char *value)
{
    struct settings *settings = options;
    settings->engine = strcmp(value, "plt") == 0 ? REC_ENGINE_PLT : REC_ENGINE_STUBS;
    if (settings->engine == REC_ENGINE_STUBS && strcmp(value, "stubs") != 0)
        return error_new("'%s' is not stubs or plt", value);
    return NULL;
}

static struct error *set_cpu_samples(void *options, const char *value)
{
    struct settings *settings = options;
    uint64_t hertz = 0;
    struct error *error =
        strcmp(value, "off") == 0 ? NULL : option_integer(value, 1, SAMPLER_MAX_HZ, &hertz);
    settings->sample_hertz = hertz;
    if (!error)
        return NULL;
    error_free(error);
    return error_new("'%s' is not off, or a rate from 1 to %d", value, SAMPLER_MAX_HZ);
}

static struct error *set_repeats(void *options, const char *value)
{
    struct settings *settings = options;
    return option_integer(value, 1, MAX_RUNS, &settings->repeats);
}

static struct error *set_warmups(void *options, const char *value)
{
    struct settings *settings = options;
    return option_integer(value, 0, MAX_RUNS, &settings->warmups);
}

static struct error *set_max_seconds(void *seconds, const char *value)
{
    TRY(option_number(value, "s", seconds));
    return *(double *)seconds > 0 ? NULL : error_new("'%s' leaves no time for a run", value);
}

static struct error *set_baseline(void *options, const char *value)
{
    struct settings *settings = options;
    settings->report.gate.design = DESIGN_PAIRS;
    return command_parse(&settings->baseline, value);
}

/* "-" is the one way to get the report on stdout, which otherwise is the command's alone. */
static struct error *set_report(void *options, const char *value)
{
    struct settings *settings = options;
    settings->report.query.output_path = value;
    settings->report.query.to_stderr = false;
    return NULL;
}

static const struct option_spec specs[] = {
    { .name = "mode",
      .argument = "MODE",
      .help = "count every call, and time those worth timing (sample, the default), all (time) "
              "or none (count)",
      .choices = "time sample count",
      .section = SECTION_RECORDING,
      .apply = set_mode },
    { .name = "cpu-samples",
      .argument = "HZ",
      .help = "sample the running code HZ times a second (default 997, where the kernel allows "
              "it), or not at all (off)",
      .choices = "off",
      .section = SECTION_RECORDING,
      .apply = set_cpu_samples },
    { .name = "include",
      .argument = "GLOBS",
      .help = "record only these: SYMBOL, SYMBOL@LIBRARY or a group such as :io, with "
              "commas between",
      .choices = ":io :memory :string :locks :math",
      .section = SECTION_RECORDING,
      .apply = option_add_filter,
      .offset = offsetof(struct settings, recorded.include) },
    { .name = "exclude",
      .argument = "GLOBS",
      .help = "do not record these, so that they run at full speed",
      .choices = ":io :memory :string :locks :math",
      .section = SECTION_RECORDING,
      .apply = option_add_filter,
      .offset = offsetof(struct settings, recorded.exclude) },
    { .name = "from",
      .argument = "GLOBS",
      .help = "record only the calls that these programs or libraries make",
      .section = SECTION_RECORDING,
      .apply = option_add_filter,
      .offset = offsetof(struct settings, recorded.from) },
    { .name = "paths",
      .help = "also record which file, pipe or socket each call was for; see --by path",
      .section = SECTION_RECORDING,
      .apply = option_set_flag,
      .offset = offsetof(struct settings, paths) },
    { .name = "max-mb",
      .argument = "N",
      .help = "limit each process's recording to N megabytes",
      .section = SECTION_RECORDING,
      .apply = set_max_mb },
    { .name = "engine",
      .argument = "ENGINE",
      .help = "intercept calls with stubs (the default) or the loader's PLT hooks (plt)",
      .choices = "stubs plt",
      .section = SECTION_RECORDING,
      .apply = set_engine },
    { .name = "repeat",
      .argument = "N",
      .help = "run the command N times, and keep every run",
      .section = SECTION_RECORDING,
      .apply = set_repeats },
    { .name = "warmup",
      .argument = "N",
      .help = "first run it N times, and keep none of those",
      .section = SECTION_RECORDING,
      .apply = set_warmups },
    { .name = "output",
      .argument = "FILE",
      .help = "save the profile",
      .section = SECTION_KEEPING,
      .letter = 'o',
      .apply = option_set_text,
      .offset = offsetof(struct settings, save_path) },
    { .name = "save",
      .argument = "FILE",
      .help = "the same",
      .section = SECTION_KEEPING,
      .apply = option_set_text,
      .offset = offsetof(struct settings, save_path) },
    { .name = "report",
      .argument = "FILE",
      .help = "write the report to FILE instead of stderr; - is stdout",
      .section = SECTION_KEEPING,
      .apply = set_report },
    { .name = "baseline-command",
      .argument = "COMMAND",
      .help = "alternate with this older command until the comparison is clear, or for --repeat "
              "pairs of runs",
      .section = SECTION_COMPARING,
      .view = &gate_view,
      .apply = set_baseline },
    { .name = "max-seconds",
      .argument = "N",
      .help =
          "stop adding pairs of runs after N seconds (default: 60, or as long as 14 pairs take)",
      .section = SECTION_COMPARING,
      .apply = set_max_seconds,
      .offset = offsetof(struct settings, max_seconds) },
    { .name = "quiet",
      .help = "print no report and no progress",
      .section = SECTION_GENERAL,
      .letter = 'q',
      .apply = option_set_flag,
      .offset = offsetof(struct settings, report.query.quiet) },
    { 0 },
};

static const struct option_group own_options = { .specs = specs };

static const struct placed_group own_groups[] = {
    { &own_options, 0 },
    { &functions_options, offsetof(struct settings, functions) },
    { 0 },
};

const struct command_line launcher_command_line = {
    .program = IN_LAUNCHER,
    .name = "auditprof",
    .usage = "Usage: auditprof [OPTIONS] [--] COMMAND...\n"
             "Run a command, and report on stderr what used the processor and what waited,\n"
             "with the count and latency of its library calls.\n",
    .epilog = "Exit status: the command's. If it succeeded: 1 for a regression or a broken\n"
              "budget, 2 for bad usage or a result that could not be kept.\n",
    .own_groups = own_groups,
};

/* `check` gets an inherited value, with `member`. */
static struct error *export_variable(const char *name, const char *given,
                                     struct error *(*check)(void *, const char *), void *member)
{
    const char *inherited = getenv(name);
    if (given)
        setenv(name, given, 1);
    else if (inherited && *inherited)
        return error_wrap(check(member, inherited), "%s", name);
    return NULL;
}

static struct error *complete_repeats(struct settings *settings)
{
    bool adds_pairs = settings->baseline.words && !settings->repeats;
    if (settings->max_seconds && !adds_pairs)
        return error_new("--max-seconds is for --baseline-command without --repeat");
    if (!settings->repeats)
        settings->repeats = adds_pairs ? MAX_RUNS : 1;
    if (adds_pairs)
        settings->report.gate.design = DESIGN_ADDED_PAIRS;
    if (adds_pairs && !settings->max_seconds) {
        settings->max_seconds = USUAL_MAX_SECONDS;
        settings->least_pairs = LEAST_PAIRS + LEAST_ADDED_PAIRS;
    }
    return NULL;
}

struct error *settings_complete(struct settings *settings)
{
    struct filters *filters = &settings->recorded;
    TRY(complete_repeats(settings));
    if (settings->paths)
        setenv("AUDITPROF_PATHS", "1", 1);
    if ((settings->report.query.keys & BY_PATH) && !getenv("AUDITPROF_PATHS"))
        return error_new("--by path needs --paths, which records them");
    TRY(export_variable("AUDITPROF_MODE", settings->mode, set_mode, settings));
    TRY(export_variable("AUDITPROF_MAX_MB", settings->max_mb, set_max_mb, settings));
    TRY(export_variable("AUDITPROF_INCLUDE", filters->include, option_add_filter,
                        &filters->include));
    TRY(export_variable("AUDITPROF_EXCLUDE", filters->exclude, option_add_filter,
                        &filters->exclude));
    return export_variable("AUDITPROF_FROM", filters->from, option_add_filter, &filters->from);
}

void settings_free(struct settings *settings)
{
    query_free(&settings->report.query);
    free(settings->functions.globs);
    filters_free(&settings->recorded);
    command_free(&settings->baseline);
}
