#include "launcher/settings.h"

#include "cli/gate.h"
#include "common/setting_values.h"

#include <string.h>

enum { MAX_RUNS = 10000, COMPARED_REPEATS = 10 };

struct settings settings;

static struct error *refusal(const char *value, const char *problem)
{
    return problem ? error_new("'%s': %s", value, problem) : NULL;
}

static struct error *set_mode(struct request *request, const char *value)
{
    (void)request;
    enum rec_mode mode;
    settings.mode = value;
    return refusal(value, setting_parse_mode(value, &mode));
}

static struct error *set_max_mb(struct request *request, const char *value)
{
    (void)request;
    unsigned megabytes;
    settings.max_mb = value;
    return refusal(value, setting_parse_megabytes(value, &megabytes));
}

static struct error *add_include(struct request *request, const char *value)
{
    (void)request;
    return options_add_filter(&settings.include, value);
}

static struct error *add_exclude(struct request *request, const char *value)
{
    (void)request;
    return options_add_filter(&settings.exclude, value);
}

static struct error *add_from(struct request *request, const char *value)
{
    (void)request;
    return options_add_filter(&settings.from, value);
}

static struct error *set_engine(struct request *request, const char *value)
{
    (void)request;
    settings.engine = strcmp(value, "plt") == 0 ? REC_ENGINE_PLT : REC_ENGINE_STUBS;
    if (settings.engine == REC_ENGINE_STUBS && strcmp(value, "stubs") != 0)
        return error_new("'%s' is not stubs or plt", value);
    return NULL;
}

static struct error *set_repeats(struct request *request, const char *value)
{
    (void)request;
    return options_integer(value, 1, MAX_RUNS, &settings.repeats);
}

static struct error *set_warmups(struct request *request, const char *value)
{
    (void)request;
    return options_integer(value, 0, MAX_RUNS, &settings.warmups);
}

static struct error *set_baseline(struct request *request, const char *value)
{
    TRY(command_parse(&settings.baseline, value));
    return gate_expect_baseline(request, "baseline-command");
}

/* "-" is the one way to get the report on stdout, which otherwise is the command's alone. */
static struct error *set_report(struct request *request, const char *value)
{
    request->output_path = value;
    request->standard_stream = stdout;
    return NULL;
}

static const struct option_spec options[] = {
    { .name = "mode",
      .argument = "MODE",
      .help = "time every call (time, the default), time some (sample), or only count "
              "(count)",
      .choices = "time sample count",
      .section = SECTION_RECORDING,
      .apply = set_mode },
    { .name = "include",
      .argument = "GLOBS",
      .help = "record only these: SYMBOL, SYMBOL@LIBRARY or a group such as :io, with "
              "commas between",
      .choices = ":io :memory :string :locks :math",
      .section = SECTION_RECORDING,
      .apply = add_include },
    { .name = "exclude",
      .argument = "GLOBS",
      .help = "do not record these, so that they run at full speed",
      .choices = ":io :memory :string :locks :math",
      .section = SECTION_RECORDING,
      .apply = add_exclude },
    { .name = "from",
      .argument = "GLOBS",
      .help = "record only the calls that these programs or libraries make",
      .section = SECTION_RECORDING,
      .apply = add_from },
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
      .value = &settings.save_path },
    { .name = "save",
      .argument = "FILE",
      .help = "the same",
      .section = SECTION_KEEPING,
      .value = &settings.save_path },
    { .name = "report",
      .argument = "FILE",
      .help = "write the report to FILE instead of stderr; - is stdout",
      .section = SECTION_KEEPING,
      .apply = set_report },
    { .name = "baseline-command",
      .argument = "COMMAND",
      .help = "alternate with this older command, 10 runs each unless "
              "--repeat says otherwise, and compare the two",
      .section = SECTION_COMPARING,
      .apply = set_baseline },
    { .name = "quiet",
      .help = "print no report and no progress",
      .section = SECTION_GENERAL,
      .letter = 'q',
      .flag = &settings.quiet },
    { 0 },
};

const struct command_line launcher_command_line = {
    .program = IN_LAUNCHER,
    .name = "auditprof",
    .usage = "Usage: auditprof [OPTIONS] [--] COMMAND...\n"
             "Run a command, count and time its library calls, and report on stderr.\n",
    .epilog = "Exit status: the command's. If it succeeded: 1 for a regression or a broken\n"
              "budget, 2 for bad usage or a result that could not be kept.\n",
    .own_options = options,
};

static struct error *export_variable(struct request *request, const char *name, const char *given,
                                     struct error *(*check)(struct request *, const char *))
{
    const char *inherited = getenv(name);
    if (given)
        setenv(name, given, 1);
    else if (inherited && *inherited)
        return error_wrap(check(request, inherited), "%s", name);
    return NULL;
}

struct error *settings_complete(struct request *request)
{
    request->quiet = settings.quiet;
    if (!settings.repeats)
        settings.repeats = settings.baseline.words ? COMPARED_REPEATS : 1;
    TRY(export_variable(request, "AUDITPROF_MODE", settings.mode, set_mode));
    TRY(export_variable(request, "AUDITPROF_MAX_MB", settings.max_mb, set_max_mb));
    TRY(export_variable(request, "AUDITPROF_INCLUDE", settings.include, add_include));
    TRY(export_variable(request, "AUDITPROF_EXCLUDE", settings.exclude, add_exclude));
    return export_variable(request, "AUDITPROF_FROM", settings.from, add_from);
}

void settings_free(void)
{
    free(settings.include);
    free(settings.exclude);
    free(settings.from);
    command_free(&settings.baseline);
}
