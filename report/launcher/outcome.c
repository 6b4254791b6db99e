#include "launcher/outcome.h"

#include "base/notice.h"
#include "files/saved.h"

#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

static struct error *check_path(const char *path)
{
    struct output trial;
    struct stat file;
    /* Opening a pipe would wait for its reader, and closing it would send that away. */
    if (!path || (stat(path, &file) == 0 && S_ISFIFO(file.st_mode)))
        return NULL;
    TRY(output_open(&trial, path, stdout));
    error_free(output_close(&trial, error_new("only a trial")));
    return NULL;
}

struct error *outcome_check_paths(const struct settings *settings)
{
    if (settings->save_path && strcmp(settings->save_path, "-") == 0)
        return error_new("-o needs a file; stdout belongs to the command");
    TRY(query_protect(&settings->report.query, settings->save_path));
    TRY(check_path(settings->save_path));
    TRY(check_path(settings->report.gate.summary_path));
    return check_path(settings->report.query.output_path);
}

/* A view may be a verdict, which --quiet still wants as the exit status. */
static bool needs_report(const struct settings *settings)
{
    const struct query *query = &settings->report.query;
    return !query->quiet || query->output_path || query->view;
}

bool outcome_needs_profile(const struct settings *settings)
{
    return settings->save_path || needs_report(settings);
}

void outcome_take_profiles(struct series *series)
{
    series->job->report.profile = series->current.profile;
    series->current.profile = NULL;
    if (series->baseline.profile)
        gate_take_alternated_baseline(&series->job->gate, series->baseline.profile);
    series->baseline.profile = NULL;
}

struct error *outcome_save(struct series *series)
{
    struct report *report = &series->job->report;
    if (!series->settings->save_path || !report->profile->runs.count)
        return NULL;
    TRY(keep_save(report, series->settings->save_path));
    series_discard_recordings(series);
    return NULL;
}

struct error *outcome_report(struct series *series)
{
    struct report *report = &series->job->report;
    bool is_cut_short = series->baseline.command && series->status;
    if (!needs_report(series->settings) || !report->profile->runs.count || is_cut_short)
        return NULL;
    if (report->query->output_path)
        return job_run(series->job);
    if (!series->settings->report.query.quiet) {
        struct error *error = job_run(series->job);
        if (!ferror(stderr))
            return error;
        /* Its reader has left, as in `2>&1 | head`, which is no failure of the command's. */
        error_free(error);
        return NULL;
    }
    report->sink.standard_stream = fopen("/dev/null", "we");
    return report->sink.standard_stream ? job_run(series->job) : error_from_errno("/dev/null");
}

void outcome_rescue(struct series *series)
{
    struct report *report = &series->job->report;
    bool folder_has_all = series->folder && report->profile && report->profile->runs.count == 1;
    if (report->profile && report->profile->runs.count && !folder_has_all) {
        static const char suffix[] = ".audprof";
        char *path = format_text("%s/auditprof-XXXXXX%s", run_place_temporary(), suffix);
        int fd = mkstemps(path, sizeof suffix - 1);
        struct error *error = fd < 0 ? error_from_errno("%s", path) : keep_save(report, path);
        if (!error) {
            notice("the profile is kept in %s", path);
            series_discard_recordings(series);
        } else if (fd >= 0) {
            unlink(path);
        }
        if (fd >= 0)
            close(fd);
        error_free(error);
        free(path);
    }
    if (series->folder) {
        series_keep_record(series);
        notice("the last run is kept in %s; auditprof-report reads that", series->folder);
    }
}
