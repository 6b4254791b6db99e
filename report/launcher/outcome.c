#include "launcher/outcome.h"

#include "launcher/settings.h"

#include "cli/gate.h"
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

struct error *outcome_check_paths(const struct request *request)
{
    if (settings.save_path && strcmp(settings.save_path, "-") == 0)
        return error_new("-o needs a file; stdout belongs to the command");
    TRY(request_protect(request, settings.save_path));
    TRY(check_path(settings.save_path));
    return check_path(request->output_path);
}

/* A view may be a verdict, which --quiet still wants as the exit status. */
static bool needs_report(const struct request *request)
{
    return !settings.quiet || request->output_path || request->roles[ROLE_VIEW];
}

bool outcome_needs_profile(const struct request *request)
{
    return settings.save_path || needs_report(request);
}

static struct error *save(struct request *request, const char *path)
{
    request_prepare(request, request->profile, NEED_SITES);
    return saved_write(request->profile, path);
}

void outcome_take_profiles(struct series *series)
{
    series->request->profile = series->current.profile;
    series->current.profile = NULL;
    if (series->baseline.profile)
        gate_take_alternated_baseline(series->baseline.profile);
    series->baseline.profile = NULL;
}

struct error *outcome_save(struct series *series)
{
    struct request *request = series->request;
    if (!settings.save_path || !request->profile->runs.count)
        return NULL;
    TRY(save(request, settings.save_path));
    series_discard_recordings(series);
    return NULL;
}

struct error *outcome_report(struct series *series)
{
    struct request *request = series->request;
    bool is_cut_short = series->baseline.command && series->status;
    if (!needs_report(request) || !request->profile->runs.count || is_cut_short)
        return NULL;
    if (request->output_path)
        return request_run(request);
    if (!settings.quiet) {
        struct error *error = request_run(request);
        if (!ferror(stderr))
            return error;
        /* Its reader has left, as in `2>&1 | head`, which is no failure of the command's. */
        error_free(error);
        return NULL;
    }
    request->standard_stream = fopen("/dev/null", "we");
    return request->standard_stream ? request_run(request) : error_from_errno("/dev/null");
}

void outcome_rescue(struct series *series)
{
    struct request *request = series->request;
    bool folder_has_all = series->folder && request->profile && request->profile->runs.count == 1;
    if (request->profile && request->profile->runs.count && !folder_has_all) {
        static const char suffix[] = ".audprof";
        char *path = format_text("%s/auditprof-XXXXXX%s", run_place_temporary(), suffix);
        int fd = mkstemps(path, sizeof suffix - 1);
        struct error *error = fd < 0 ? error_from_errno("%s", path) : save(request, path);
        if (!error) {
            request_notice(request, "the profile is kept in %s", path);
            series_discard_recordings(series);
        } else if (fd >= 0) {
            unlink(path);
        }
        if (fd >= 0)
            close(fd);
        error_free(error);
        free(path);
    }
    if (series->folder)
        request_notice(request, "the last run is kept in %s; auditprof-report reads that",
                       series->folder);
}
