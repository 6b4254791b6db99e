#include "launcher/module.h"
#include "launcher/outcome.h"
#include "launcher/settings.h"

#include "cli/launch_functions.h"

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

static struct error *prepare_programs(struct request *request, const char *const *programs)
{
    if (functions_wanted() && settings.engine == REC_ENGINE_PLT)
        return error_new("--engine plt cannot profile functions inside a binary");
    TRY(functions_begin(request, programs));
    if (request->done)
        return NULL;
    char *module = NULL;
    struct error *error = module_activate(settings.engine, &module);
    for (const char *const *program = programs; !error && *program; program++) {
        /* The command runs even so: the programs that it starts may load the module. */
        const char *obstacle = command_obstacle(*program, module);
        if (obstacle)
            request_notice(request, "%s cannot be profiled: it %s", *program, obstacle);
    }
    free(module);
    return error;
}

static struct error *prepare_commands(struct series *series)
{
    char *current = command_program(series->current.command);
    char *baseline = series->baseline.command ? command_program(series->baseline.command) : NULL;
    struct error *error =
        prepare_programs(series->request, (const char *[]){ current, baseline, NULL });
    free(current);
    free(baseline);
    return error;
}

static struct error *prepare(struct series *series)
{
    struct request *request = series->request;
    if (!request->input_count)
        return error_new("no command to run; see auditprof --help");
    TRY(settings_complete(request));
    TRY(outcome_check_paths(request));
    if (!request->roles[ROLE_VIEW])
        TRY(request_check_rows_sort(request));

    bool by_thread =
        settings.repeats <= REQUEST_DETAILED_INPUTS || (request_row_needs(request) & NEED_THREADS);
    if (outcome_needs_profile(request))
        series->current.profile = profile_new(by_thread ? DETAIL_THREADS : DETAIL_PROGRAMS);
    if (settings.baseline.words) {
        series->current.name = "new";
        series->baseline =
            (struct side){ &settings.baseline, "baseline", profile_new(DETAIL_SITES) };
    }
    return prepare_commands(series);
}

/* An error only if something was to be kept, compared or repeated. */
static struct error *explain_no_recording(const struct request *request)
{
    static const char text[] = "nothing was recorded, by the command or its children";
    if (settings.save_path || request->output_path || request->roles[ROLE_VIEW] ||
        settings.warmups + settings.repeats > 1)
        return error_new("%s", text);
    request_notice(request, "%s", text);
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
        error = explain_no_recording(series->request);
    if (!error)
        error = outcome_save(series);
    bool is_saved = !error && settings.save_path;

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
    return error ? error : functions_end();
}

int main(int argc, char **argv)
{
    struct request request;
    struct command command = { 0 };
    struct series series = { .request = &request, .current.command = &command };

    occupy_closed_streams();
    request_init(&request, launcher_command_line.name);
    request.standard_stream = stderr;
    struct error *error = options_parse(&launcher_command_line, argc, argv, &request);
    command.words = request.inputs;
    if (!error && !request.done)
        error = prepare(&series);
    if (!error && !request.done)
        error = launch(&series);

    int status = request_finish(&request, error);
    /* In a comparison, a command's own status 1 would read as a regression. */
    if (series.status)
        status = series.baseline.command ? EXIT_BAD_INPUT : series.status;
    bool imitates = series.death_signal && (!series.baseline.command || series.interrupt);
    series_free(&series);
    settings_free();
    if (imitates)
        signals_imitate(series.death_signal);
    return status;
}
