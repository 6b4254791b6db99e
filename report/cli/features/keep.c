/* Saving a profile, and then removing its recordings. */
#include "base/clock.h"
#include "cli/request.h"
#include "files/saved.h"
#include "profile/summary.h"

static const char *save_path;
static bool remove_run, remove_ended;
static uint64_t asked_unix_ns;

static uint64_t unix_now_ns(void)
{
    struct timespec now;
    timespec_get(&now, TIME_UTC);
    return (uint64_t)now.tv_sec * NS_PER_SECOND + now.tv_nsec;
}

static struct error *check(struct request *request)
{
    if (save_path && !request_names_report(request) && request_filters(request))
        return error_new("--save keeps the whole profile; filter it when you report on it");
    if (save_path && remove_ended)
        return request_conflict("save", "remove-all");
    if (remove_run && request->roles[ROLE_SOURCE])
        return request_conflict("remove", request->role_options[ROLE_SOURCE]);
    if (save_path)
        request->needs |= NEED_SITES | WANT_THREADS;
    asked_unix_ns = unix_now_ns();
    return request_protect(request, save_path);
}

/* A flag for each run: whether it has recorded anything since the user asked, or still may. */
static bool *find_busy_runs(const struct folder *folder)
{
    uint64_t now_unix_ns = unix_now_ns();
    bool *busy = allocate(folder->run_count, sizeof *busy);
    ARRAY_EACH (file, folder->files)
        busy[file->run] =
            busy[file->run] || folder_file_is_live(file) ||
            (file->start_unix_ns > asked_unix_ns && file->start_unix_ns < now_unix_ns);
    return busy;
}

/* Removes one run, or with NO_INDEX all. */
static struct error *remove_runs(struct request *request, const struct folder *folder, uint32_t run)
{
    bool *busy = find_busy_runs(folder);
    struct error *error = NULL;
    ARRAY_EACH (file, folder->files)
        if (!error && !remove_ended && (run == NO_INDEX || file->run == run) && busy[file->run])
            error = error_new("process %u is of a run that has not ended, so nothing was removed",
                              file->header.process.pid);
    uint64_t count = 0, bytes = 0;
    ARRAY_EACH (file, folder->files) {
        if (error || (run != NO_INDEX && file->run != run) || busy[file->run])
            continue;
        error = folder_remove_file(folder, file);
        count++;
        bytes += file->stored_bytes;
    }
    free(busy);
    if (!error)
        request_notice(request, "removed %s recording%s (%s) from %s%s", figure_count(count).text,
                       text_plural(count), figure_bytes(bytes).text, folder->path,
                       count < folder->files.count ? "; --list shows the rest" : "");
    return error;
}

static struct error *remove_recordings(struct request *request)
{
    if (request->profile && !remove_ended &&
        (summary_of(request->profile, NO_INDEX).process_flags & PROCESS_RUNNING))
        return error_new("the run had not ended when it was read, so nothing was removed");
    struct error *error = NULL;
    for (size_t i = 0; !error && (i == 0 || i < request->input_count); i++) {
        struct folder folder;
        uint32_t run = NO_INDEX;
        error = request->input_count || remove_ended ? request_open_folder(request, i, &folder)
                                                     : request_open_run(request, &folder, &run);
        if (!error)
            error = remove_runs(request, &folder, run);
        folder_close(&folder);
    }
    return error;
}

static struct error *run(struct request *request)
{
    if (save_path) {
        TRY(request_load(request, 0));
        TRY(saved_write(request->profile, save_path));
    }
    return remove_run || remove_ended ? remove_recordings(request) : NULL;
}

static const struct option_spec options[] = {
    { .name = "save",
      .argument = "FILE",
      .help = "save the profile in one file that reports the same anywhere",
      .section = SECTION_KEEPING,
      .role = ROLE_ACTION,
      .value = &save_path },
    { .name = "remove",
      .help = "remove the latest run, or the recordings in the INPUT folders, after any report or "
              "--save",
      .section = SECTION_KEEPING,
      .role = ROLE_ACTION,
      .flag = &remove_run },
    { .name = "remove-all",
      .help = "remove every run that has ended",
      .section = SECTION_KEEPING,
      .role = ROLE_ACTION,
      .flag = &remove_ended },
    { 0 },
};

const struct feature keep_feature = { .options = options, .check = check, .run = run };
