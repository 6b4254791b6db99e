#include "launcher/module.h"
#include "launcher/outcome.h"
#include "profile/notices.h"

#include "base/notice.h"
#include "common/plan.h"
#include "common/setting_values.h"
#include "gate/budget_targets.h"
#include "sampler/sampler.h"
#include "views/rows.h"

#include <errno.h>
#include <fcntl.h>
#include <unistd.h>

/* No file of the launcher's may become a standard stream that was closed. The command still finds
   that stream closed. */
static void occupy_closed_streams(void)
{
    for (int fd = STDIN_FILENO; fd <= STDERR_FILENO; fd++)
        if (fcntl(fd, F_GETFD) < 0 && open("/dev/null", O_RDWR | O_CLOEXEC) < 0)
            return;
}

/* Returns a list for --functions, to free, or NULL. A plan of the user's stays as it is, and so
   does the lack of one in a saved baseline. */
static char *count_what_budget_names(struct series *series, const char *const *programs)
{
    const struct settings *settings = series->settings;
    struct search_paths paths = query_search_paths(&settings->report.query);
    paths.sysroot = NULL;
    struct budget_targets targets = budget_targets_of(&series->job->gate.budget, &paths, programs);
    if (targets.exported)
        setenv(SETTING_EVERY_ROUTE, targets.exported, 1);
    free(targets.exported);
    if (!settings->functions.globs && !settings->functions.saved_plan && !getenv(PLAN_VARIABLE) &&
        !settings->report.gate.baseline_path && settings->engine != REC_ENGINE_PLT)
        return targets.internal;
    free(targets.internal);
    return NULL;
}

static struct error *prepare_programs(struct series *series, const char *const *programs)
{
    const struct functions_options *functions = &series->settings->functions;
    if ((functions->globs || functions->saved_plan) && series->settings->engine == REC_ENGINE_PLT)
        return error_new("--engine plt cannot profile functions inside a binary");
    if (functions_only_plan(functions))
        return functions_plan(functions, &series->job->report, programs[0]);
    struct functions_options for_budget = {
        .globs =
            series->job->gate.budget.rows.count ? count_what_budget_names(series, programs) : NULL,
    };
    struct error *unplanned =
        functions_begin(for_budget.globs ? &for_budget : functions, &series->settings->report.query,
                        programs, &series->plan_server);
    free(for_budget.globs);
    TRY(unplanned);
    char *module = NULL;
    struct error *error = module_activate(series->settings->engine, &module);
    for (const char *const *program = programs; !error && *program; program++) {
        /* The command runs even so: the programs that it starts may load the module. */
        const char *obstacle = command_obstacle(*program, module);
        if (obstacle)
            notice("%s cannot be profiled: it %s", *program, obstacle);
    }
    free(module);
    return error;
}

static struct error *prepare_commands(struct series *series)
{
    char *current = command_program(series->current.command);
    char *baseline = series->baseline.command ? command_program(series->baseline.command) : NULL;
    struct error *error = prepare_programs(series, (const char *[]){ current, baseline, NULL });
    free(current);
    free(baseline);
    return error;
}

static struct error *prepare(struct series *series)
{
    const struct query *query = &series->settings->report.query;
    if (!query->input_count)
        return error_new("no command to run; see auditprof --help");
    TRY(outcome_check_paths(series->settings));
    if (!query->view)
        TRY(rows_check_sort(query));

    bool by_thread =
        series->settings->repeats <= DETAILED_INPUTS || (job_needs(series->job) & NEED_THREADS);
    if (outcome_needs_profile(series->settings)) {
        series->current.profile = profile_new(by_thread ? DETAIL_THREADS : DETAIL_PROGRAMS);
        series->current.profile->may_merge_processes =
            !series->settings->save_path && !(job_needs(series->job) & NEED_THREADS);
    }
    if (series->settings->baseline.words) {
        series->current.name = "new";
        series->baseline =
            (struct side){ &series->settings->baseline, "baseline", profile_new(DETAIL_PROGRAMS) };
    }
    return prepare_commands(series);
}

/* An error only if something was to be kept, compared or repeated. */
static struct error *explain_no_recording(const struct series *series)
{
    const struct query *query = &series->settings->report.query;
    const char *text = series->lacked_room ? "nothing was recorded: " NOTICES_NO_ROOM
                                           : "nothing was recorded, by the command or its children";
    if (series->settings->save_path || query->output_path || query->view ||
        series->settings->warmups + series->settings->repeats > 1)
        return error_new("%s", text);
    notice("%s", text);
    return NULL;
}

static struct error *launch(struct series *series)
{
    struct held_signals signals;
    if (!signals_hold(&signals))
        return error_from_errno("cannot watch signals");
    series->signals = &signals;
    struct error *error = series_run(series);
    outcome_take_profiles(series);
    if (!error && series->unrecorded)
        error = explain_no_recording(series);
    if (!error)
        error = outcome_save(series);
    bool is_saved = !error && series->settings->save_path;

    /* The report may wait on a pager, so the user can stop or end it like any other program. But
       the signal that ended the command often comes twice: timeout(1) always sends it so. */
    if (series->interrupt)
        signal(series->interrupt, SIG_IGN);
    signal(SIGPIPE, SIG_IGN);
    signal(SIGXFSZ, SIG_IGN);
    signals_drain(&signals);
    signals_restore(&signals);
    series->signals = NULL;
    if (!error)
        error = outcome_report(series);

    if (error && !is_saved && !series->unrecorded)
        outcome_rescue(series);
    else
        series_discard_recordings(series);
    return error ? error : plan_server_stop(&series->plan_server);
}

int main(int argc, char **argv)
{
    struct settings settings = { .report.query.to_stderr = true,
                                 .sample_hertz = SAMPLER_DEFAULT_HZ };
    struct job job = { 0 };
    struct command command = { 0 };
    struct series series = { .settings = &settings, .job = &job, .current.command = &command };
    bool done = false;

    occupy_closed_streams();
    program_invocation_short_name = (char *)launcher_command_line.name;
    struct error *error =
        command_line_parse(&launcher_command_line, argc, argv, &settings.report, &done);
    command.words = settings.report.query.inputs;
    if (!error && !done)
        error = job_begin(&job, &settings.report);
    if (!error && !done)
        error = settings_complete(&settings);
    if (!error && !done)
        error = prepare(&series);
    if (!error && !done && !functions_only_plan(&settings.functions))
        error = launch(&series);

    int status = job_finish(&job, error);
    error_free(plan_server_stop(&series.plan_server));
    /* In a comparison, a command's own status 1 would read as a regression. */
    if (series.status)
        status = series.baseline.command ? EXIT_BAD_INPUT : series.status;
    bool imitates = series.death_signal && (!series.baseline.command || series.interrupt);
    series_free(&series);
    settings_free(&settings);
    if (imitates)
        signals_imitate(series.death_signal);
    return status;
}
