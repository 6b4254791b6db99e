#include "query/load.h"

#include "files/input.h"
#include "files/saved.h"
#include "profile/rows.h"

#include <string.h>
#include <sys/stat.h>

static uint32_t find_run(const struct source *source, const struct folder *folder)
{
    if (!source->latest_file && !source->query->run_pid)
        return folder->run_count - 1;
    for (size_t i = folder->files.count; i-- > 0;) {
        const struct folder_file *file = &folder->files.items[i];
        if (source->latest_file ? strcmp(file->name, source->latest_file) == 0
                                : file->header.process.pid == source->query->run_pid)
            return file->run;
    }
    return NO_INDEX;
}

struct error *load_open_run(struct source *source, struct folder *folder, uint32_t *run)
{
    TRY(folder_open_default(folder));
    *run = find_run(source, folder);
    if (*run == NO_INDEX && source->latest_file)
        return error_new("the run was removed from %s", folder->path);
    if (*run == NO_INDEX && source->query->run_pid)
        return error_new("no run in %s has a process %u; see --list", folder->path,
                         source->query->run_pid);
    if (*run == NO_INDEX)
        return folder_missing_error(folder);
    ARRAY_EACH (file, folder->files)
        if (!source->latest_file && file->run == *run)
            source->latest_file = format_text("%s", file->name);
    return NULL;
}

struct error *load_open_folder(const struct query *query, size_t input, struct folder *folder)
{
    if (!query->input_count)
        return folder_open_default(folder);
    const char *path = query->inputs[input];
    *folder = (struct folder){ 0 };
    struct stat status;
    if (stat(path, &status) != 0)
        return error_from_errno("cannot read %s", path);
    if (!S_ISDIR(status.st_mode))
        return error_new("%s is not a folder of recordings", path);
    return folder_open(folder, path);
}

static struct error *read_latest_run(struct source *source, struct profile *profile)
{
    struct folder folder;
    uint32_t run = NO_INDEX;
    struct error *error = load_open_run(source, &folder, &run);
    if (!error)
        error = folder_read(&folder, run, profile, 0);
    folder_close(&folder);
    return error;
}

static enum profile_detail detail_for(unsigned needs)
{
    if (needs & (NEED_THREADS | WANT_THREADS))
        return DETAIL_THREADS;
    return needs & NEED_TREE ? DETAIL_PROGRAMS : DETAIL_SITES;
}

/* Decided as inputs are read, so that fewer of them never take more memory. */
static bool is_too_detailed(const struct profile *profile, size_t inputs_read, unsigned needs)
{
    return profile->detail == DETAIL_THREADS && !(needs & NEED_THREADS) &&
           (inputs_read == DETAILED_INPUTS || profile->contexts.count > DETAILED_CONTEXTS);
}

/* By way of the saved form, which is small, so that two profiles are never in memory at once. */
static struct error *merge_programs(struct profile **profile)
{
    char *bytes = NULL;
    size_t size = 0;
    FILE *stream = open_memstream(&bytes, &size);
    if (!stream)
        return error_from_errno("cannot merge the inputs");
    struct error *error = saved_write_stream(*profile, stream);
    fclose(stream);
    profile_free(*profile);
    *profile = profile_new(DETAIL_PROGRAMS);
    if (!error)
        error = saved_parse(*profile, bytes, size, 0);
    free(bytes);
    return error;
}

struct error *load_profile(struct source *source, unsigned needs, struct profile **profile)
{
    const struct query *query = source->query;
    *profile = profile_new(detail_for(needs));
    (*profile)->may_merge_processes = !(needs & (NEED_THREADS | NEED_ONE_RUN_WHOLE));
    (*profile)->keeps_weights = needs & NEED_WEIGHTS;
    struct error *error = query->input_count ? NULL : read_latest_run(source, *profile);
    for (size_t i = 0; !error && i < query->input_count; i++) {
        if (is_too_detailed(*profile, i, needs))
            error = merge_programs(profile);
        if (!error)
            error = input_read(*profile, query->inputs[i], 0);
    }
    if (error) {
        profile_free(*profile);
        *profile = NULL;
    }
    return error;
}

unsigned load_row_needs(unsigned keys)
{
    keys = rows_full_keys(keys ? keys : BY_FUNCTION);
    /* In a row of several functions, one may be inside another. */
    return NEED_FIGURES | (keys & BY_FUNCTION ? 0 : NEED_TREE) |
           (keys & BY_CALLER ? NEED_SITES : 0) | (keys & BY_PROCESS ? NEED_THREADS : 0);
}
