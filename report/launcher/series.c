#include "launcher/series.h"

#include "launcher/process.h"
#include "launcher/progress.h"

#include "base/clock.h"
#include "base/notice.h"
#include "common/plan.h"
#include "files/input.h"
#include "files/launch_record.h"
#include "files/recording_end.h"
#include "profile/samples.h"
#include "views/cpu_table.h"
#include "views/views.h"

#include <errno.h>
#include <inttypes.h>
#include <sched.h>
#include <string.h>
#include <sys/random.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

/* A shell's statuses. */
enum { STATUS_NOT_EXECUTABLE = 126, STATUS_NOT_FOUND = 127, STATUS_SIGNAL_BASE = 128 };

struct turn {
    const struct side *side;
    bool is_warmup;
    bool is_native; /* only timed, with neither the module nor the sampler */
    bool is_last;
    int first_cpu;
};

static bool has_several_runs(const struct series *series)
{
    return series->settings->warmups + series->settings->repeats > 1 ||
           series->settings->baseline.words;
}

static bool is_stdout(const char *path)
{
    struct stat named, out;
    if (!path || strcmp(path, "-") == 0)
        return path;
    return stat(path, &named) == 0 && fstat(STDOUT_FILENO, &out) == 0 &&
           named.st_dev == out.st_dev && named.st_ino == out.st_ino;
}

static void end_by_signal(struct series *series, int number)
{
    series->death_signal = number;
    series->status = STATUS_SIGNAL_BASE + number;
}

/* A command may answer Ctrl-C by exiting with 0. Alone, that is how a server's run ends. In a
   series it would be a run cut short. */
static void take_status(struct series *series, const struct process_result *result)
{
    if (WIFSIGNALED(result->wait_status))
        end_by_signal(series, WTERMSIG(result->wait_status));
    else
        series->status = WEXITSTATUS(result->wait_status);
    series->interrupt = result->interrupt;
    if (result->interrupt && has_several_runs(series) && !series->status)
        end_by_signal(series, result->interrupt);
}

static struct profile *record_of(const struct process_result *result, const char *folder)
{
    struct profile *record = sampler_finish(result->sampler, folder);
    struct run *run = &record->runs.items[0];
    run->elapsed_ns = result->elapsed_ns;
    run->queued_ns = result->queued_ns;
    run->cpu_ns = result->cpu_ns;
    run->peak_bytes = result->peak_bytes;
    return record;
}

/* Only a run that will be read is sampled. */
static unsigned hertz_for(const struct series *series, const struct turn *turn)
{
    bool is_read = turn->side->profile || series->place.is_chosen;
    return is_read && !turn->is_warmup && !turn->is_native ? series->settings->sample_hertz : 0;
}

static struct error *execute(struct series *series, const struct turn *turn,
                             struct process_result *result)
{
    const char *name = *command_argv(turn->side->command);
    struct process_request request = {
        .command = turn->side->command,
        .output_folder = turn->is_native ? NULL : series->folder,
        .first_cpu = turn->first_cpu,
        .sample_hertz = hertz_for(series, turn),
        .signals = series->signals,
        .input = &series->input,
        .releases_stdin = turn->is_last,
        .releases_stdout = turn->is_last && !is_stdout(series->settings->save_path) &&
                           !is_stdout(series->settings->report.query.output_path),
    };
    if (!process_run(&request, result))
        return error_from_errno("cannot start %s", name);
    series->record = record_of(result, series->folder);
    if (result->exec_failure) {
        series->status = result->exec_failure == ENOENT ? STATUS_NOT_FOUND : STATUS_NOT_EXECUTABLE;
        return error_new("cannot run %s: %s", name, strerror(result->exec_failure));
    }
    if (series->input.failure)
        return error_new("cannot give each run the same input: %s",
                         strerror(series->input.failure));
    if (result->killed_at_ns && !turn->is_native)
        recording_end_mark_last(series->folder, result->pid, result->killed_at_ns);
    take_status(series, result);
    return NULL;
}

static struct error *add_run(struct series *series, struct profile *profile)
{
    uint32_t index = profile->runs.count;
    TRY(input_read(profile, series->folder, index));
    profile->runs.items[index].exit_status = series->status;
    launch_record_add(profile, index, series->record);
    return NULL;
}

/* A program that cannot load the module, such as a static one, is sampled all the same. That is an
   answer to what used the processor, and to nothing that is about calls. */
static bool can_show_samples_alone(const struct series *series)
{
    const struct query *query = &series->settings->report.query;
    bool is_about_cpu = query->view ? query->view == &cpu_view
                                    : !query->format && cpu_table_suits(query, series->record);
    return is_about_cpu && !series->settings->save_path && samples_suffice(series->record);
}

static void add_unrecorded_run(struct series *series, const struct side *side)
{
    uint32_t index = side->profile->runs.count;
    profile_add_run(side->profile, index,
                    &(struct run){ .program = *command_argv(side->command), .input_count = 1 });
    launch_record_add(side->profile, index, series->record);
}

static struct error *collect(struct series *series, const struct turn *turn)
{
    enum run_folder_state state;
    TRY(run_folder_settle(series->folder, &state));
    series->lacked_room = state == RUN_FOLDER_NO_ROOM;
    if (state == RUN_FOLDER_EMPTY && turn->side->profile && can_show_samples_alone(series))
        add_unrecorded_run(series, turn->side);
    else if (state == RUN_FOLDER_EMPTY || series->lacked_room)
        series->unrecorded = true;
    else if (turn->side->profile && !turn->is_warmup)
        TRY(add_run(series, turn->side->profile));

    bool is_wanted = series->place.is_chosen && !turn->is_warmup &&
                     turn->side == &series->current && !series->job->gate.profile_with_wrappers;
    if (state == RUN_FOLDER_IN_USE && !series->settings->report.query.quiet)
        notice("the command left processes running, which go on recording in %s; "
               "auditprof-report reads that, and deletes it with --remove",
               series->folder);
    if (state == RUN_FOLDER_IN_USE || (state == RUN_FOLDER_COMPLETE && is_wanted)) {
        series_keep_record(series);
        free(series->folder);
        series->folder = NULL;
    }
    if (series->unrecorded || turn->is_warmup || turn->side != &series->current)
        series_discard_recordings(series);
    return NULL;
}

static void explain_failure(const struct series *series, const struct turn *turn,
                            const struct progress *progress)
{
    uint64_t number = 1 + progress->rounds_done - (turn->is_warmup ? 0 : series->settings->warmups);
    char *cause = series->death_signal ? format_text("%s", strsignal(series->death_signal))
                                       : format_text("exit status %d", series->status);
    notice("stopped at %s %" PRIu64 " of the %s (%s)", turn->is_warmup ? "warm-up" : "run", number,
           turn->side == &series->baseline ? "baseline command" : "command", cause);
    free(cause);
}

static struct error *take_turn(struct series *series, const struct turn *turn,
                               struct progress *progress)
{
    struct process_result result;
    series_discard_recordings(series);
    if (!turn->is_native)
        TRY(run_folder_make(&series->place, &series->folder));
    if (has_several_runs(series) && !series->settings->report.query.quiet)
        progress_show(progress, turn->side->name);
    struct error *error = execute(series, turn, &result);
    progress_hide();
    if (error) {
        series_discard_recordings(series);
        return error;
    }
    if (series->status && has_several_runs(series))
        explain_failure(series, turn, progress);
    if (!turn->is_native)
        return collect(series, turn);
    gate_add_native_run(&series->job->gate, turn->side == &series->baseline,
                        &series->record->runs.items[0]);
    return NULL;
}

static bool goes_on(const struct series *series)
{
    return !series->status && !series->unrecorded;
}

/* In a fixed order one side would keep getting the slower CPU or the warmer cache. So a pair starts
   on one CPU, and a coin decides who goes first. */
static struct error *run_round(struct series *series, struct progress *progress, bool is_native)
{
    struct turn turn = { .side = &series->current,
                         .is_warmup = progress->rounds_done < series->settings->warmups,
                         .is_native = is_native,
                         .first_cpu = -1 };
    if (series->baseline.command) {
        unsigned char coin;
        if (getrandom(&coin, 1, 0) != 1)
            return error_from_errno("cannot get a random number");
        turn.side = coin & 1 ? &series->current : &series->baseline;
        turn.first_cpu = sched_getcpu();
        TRY(take_turn(series, &turn, progress));
        turn.side = coin & 1 ? &series->baseline : &series->current;
    }
    turn.is_last =
        progress->rounds_done + 1 == series->settings->warmups + series->settings->repeats;
    return goes_on(series) ? take_turn(series, &turn, progress) : NULL;
}

/* For another round like those so far, and as long again for the report. */
static bool is_time_up(const struct series *series, const struct progress *progress)
{
    double spent_ns = (double)(clock_now_ns() - progress->began_ns);
    return spent_ns + 2 * spent_ns / (double)progress->rounds_done >
           series->settings->max_seconds * 1e9;
}

/* With the default time limit, a long job still gets the pairs that a verdict takes. */
static bool must_stop(const struct series *series, const struct progress *progress)
{
    const struct settings *settings = series->settings;
    uint64_t pairs = progress->rounds_done - settings->warmups;
    return !goes_on(series) || pairs >= settings->repeats ||
           (pairs >= settings->least_pairs && is_time_up(series, progress));
}

/* Each look reads all the runs, so looks grow rarer. The test holds however often it is made. */
static struct error *add_pairs(struct series *series, struct progress *progress)
{
    enum next_pair next = NEXT_PROFILED;
    for (uint64_t pairs = 1, next_look = LEAST_PAIRS; next != NEXT_NONE; pairs++) {
        TRY(run_round(series, progress, next == NEXT_NATIVE));
        progress->rounds_done++;
        if (must_stop(series, progress))
            break;
        if (pairs < next_look)
            continue;
        next_look = pairs + 1 + pairs / 32;
        next = gate_next_pair(&series->job->gate, &series->job->report, series->baseline.profile,
                              series->current.profile);
    }
    return NULL;
}

/* Where the gate blames what may be a wrapper, such as xmalloc, one more pair counts its callers.
   The verdict does not depend on that pair, so it does without if the wrapper cannot be planned. */
static struct error *count_wrappers(struct series *series, struct progress *progress)
{
    struct gate *gate = &series->job->gate;
    struct functions_options functions = {
        .globs = gate_possible_wrappers(gate, &series->job->report, series->baseline.profile,
                                        series->current.profile),
    };
    if (!functions.globs)
        return NULL;
    char *current = command_program(series->current.command);
    char *baseline = command_program(series->baseline.command);
    struct plan_server server = { 0 };
    struct error *unplanned = functions_begin(&functions, &series->settings->report.query,
                                              (const char *[]){ current, baseline, NULL }, &server);
    struct error *error = NULL;
    if (!unplanned) {
        struct side judged_current = series->current, judged_baseline = series->baseline;
        series->current.profile = gate->profile_with_wrappers = profile_new(DETAIL_PROGRAMS);
        series->baseline.profile = gate->baseline_with_wrappers = profile_new(DETAIL_PROGRAMS);
        setenv("AUDITPROF_MODE", "sample", 1); /* in which a call knows the one around it */
        error = run_round(series, progress, false);
        series->current = judged_current;
        series->baseline = judged_baseline;
    }
    error_free(unplanned);
    error_free(plan_server_stop(&server));
    free(current);
    free(baseline);
    free(functions.globs);
    return error;
}

struct error *series_run(struct series *series)
{
    struct progress progress = { .warmups = series->settings->warmups,
                                 .repeats =
                                     series->settings->max_seconds ? 0 : series->settings->repeats,
                                 .began_ns = clock_now_ns() };
    TRY(run_place_find(&series->place));
    if (!replay_open(&series->input, has_several_runs(series)))
        return error_from_errno("cannot make a temporary file for the runs' input");
    for (; goes_on(series) && progress.rounds_done < progress.warmups + progress.repeats;
         progress.rounds_done++)
        TRY(run_round(series, &progress, false));
    if (!goes_on(series) || !series->settings->max_seconds)
        return NULL;
    TRY(add_pairs(series, &progress));
    if (!goes_on(series) || getenv(PLAN_VARIABLE))
        return NULL;
    return series->settings->least_pairs || !is_time_up(series, &progress)
               ? count_wrappers(series, &progress)
               : NULL;
}

void series_keep_record(const struct series *series)
{
    struct error *error =
        series->record ? launch_record_write(series->record, series->folder) : NULL;
    if (error)
        notice("the samples are not kept with the recordings: %s", error->message);
    error_free(error);
}

void series_discard_recordings(struct series *series)
{
    profile_free(series->record);
    series->record = NULL;
    if (series->folder)
        run_folder_remove(series->folder);
    free(series->folder);
    series->folder = NULL;
}

void series_free(struct series *series)
{
    replay_close(&series->input);
    profile_free(series->record);
    profile_free(series->current.profile);
    profile_free(series->baseline.profile);
    free(series->place.path);
    free(series->folder);
}
