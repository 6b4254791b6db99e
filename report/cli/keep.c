#include "cli/keep.h"

#include "base/clock.h"
#include "base/notice.h"
#include "files/saved.h"
#include "profile/summary.h"
#include "views/views.h"

static struct error *check(const void *group, const struct query *query)
{
    const struct keep_options *options = group;
    if (options->save_path && !query_names_report(query) && filters_given(&query->filters))
        return error_new("--save keeps the whole profile; filter it when you report on it");
    if (options->save_path && options->remove_ended)
        return option_conflict("save", "remove-all");
    if (options->remove_run && query->interval_ns)
        return option_conflict("remove", "interval");
    if (keep_wanted(options) && query->view == &demangle_view)
        return error_new("--demangle filters text and cannot be used with --%s; reports demangle "
                         "names by default",
                         options->save_path ? "save" : "remove");
    return query_protect(query, options->save_path);
}

/* A flag for each run: whether it has recorded anything since the user asked, or still may. */
static bool *find_busy_runs(const struct folder *folder, uint64_t asked_unix_ns)
{
    uint64_t now_unix_ns = clock_unix_ns();
    bool *busy = allocate(folder->run_count, sizeof *busy);
    ARRAY_EACH (file, folder->files)
        busy[file->run] =
            busy[file->run] || file->is_live ||
            (file->start_unix_ns > asked_unix_ns && file->start_unix_ns < now_unix_ns);
    return busy;
}

/* Removes one run, or with NO_INDEX all. */
static struct error *remove_runs(const struct folder *folder, uint32_t run, bool remove_ended,
                                 uint64_t asked_unix_ns)
{
    bool *busy = find_busy_runs(folder, asked_unix_ns);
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
        notice("removed %s recording%s (%s) from %s%s", figure_count(count).text,
               text_plural(count), figure_bytes(bytes).text, folder->path,
               count < folder->files.count ? "; --list shows the rest" : "");
    return error;
}

static struct error *remove_recordings(struct report *report, bool remove_ended,
                                       uint64_t asked_unix_ns)
{
    if (report->profile && !remove_ended &&
        (summary_of(report->profile, NO_INDEX).process_flags & PROCESS_RUNNING))
        return error_new("the run had not ended when it was read, so nothing was removed");
    struct error *error = NULL;
    for (size_t i = 0; !error && (i == 0 || i < report->query->input_count); i++) {
        struct folder folder;
        uint32_t run = NO_INDEX;
        error = report->query->input_count || remove_ended
                    ? load_open_folder(report->query, i, &folder)
                    : load_open_run(&report->source, &folder, &run);
        if (!error)
            error = remove_runs(&folder, run, remove_ended, asked_unix_ns);
        folder_close(&folder);
    }
    return error;
}

struct error *keep_save(struct report *report, const char *path)
{
    names_resolve(&report->names, report->profile);
    return saved_write(report->profile, path);
}

struct error *keep_run(const struct keep_options *options, struct report *report,
                       uint64_t asked_unix_ns)
{
    if (options->save_path)
        TRY(keep_save(report, options->save_path));
    if (!options->remove_run && !options->remove_ended)
        return NULL;
    return remove_recordings(report, options->remove_ended, asked_unix_ns);
}

static const struct option_spec specs[] = {
    { .name = "save",
      .argument = "FILE",
      .help = "save the profile in one file that reports the same anywhere",
      .section = SECTION_KEEPING,
      .apply = option_set_text,
      .offset = offsetof(struct keep_options, save_path) },
    { .name = "remove",
      .help = "remove the latest run, or the recordings in the INPUT folders, after any report or "
              "--save",
      .section = SECTION_KEEPING,
      .apply = option_set_flag,
      .offset = offsetof(struct keep_options, remove_run) },
    { .name = "remove-all",
      .help = "remove every run that has ended",
      .section = SECTION_KEEPING,
      .apply = option_set_flag,
      .offset = offsetof(struct keep_options, remove_ended) },
    { 0 },
};

const struct option_group keep_options = { specs, check };
