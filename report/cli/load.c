/* From a request's inputs to its profile. */
#include "cli/request.h"
#include "files/input.h"

#include <string.h>
#include <sys/stat.h>

static uint32_t find_run(const struct request *request, const struct folder *folder)
{
    if (!request->latest_file && !request->run_pid)
        return folder->run_count - 1;
    for (size_t i = folder->files.count; i-- > 0;) {
        const struct folder_file *file = &folder->files.items[i];
        if (request->latest_file ? strcmp(file->name, request->latest_file) == 0
                                 : file->header.process.pid == request->run_pid)
            return file->run;
    }
    return NO_INDEX;
}

struct error *request_open_run(struct request *request, struct folder *folder, uint32_t *run)
{
    TRY(folder_open_default(folder));
    *run = find_run(request, folder);
    if (*run == NO_INDEX && request->latest_file)
        return error_new("the run was removed from %s", folder->path);
    if (*run == NO_INDEX && request->run_pid)
        return error_new("no run in %s has a process %u; see --list", folder->path,
                         request->run_pid);
    if (*run == NO_INDEX)
        return folder_missing_error(folder);
    ARRAY_EACH (file, folder->files)
        if (!request->latest_file && file->run == *run)
            request->latest_file = format_text("%s", file->name);
    return NULL;
}

struct error *request_open_folder(const struct request *request, size_t input,
                                  struct folder *folder)
{
    if (!request->input_count)
        return folder_open_default(folder);
    const char *path = request->inputs[input];
    *folder = (struct folder){ 0 };
    struct stat status;
    if (stat(path, &status) != 0)
        return error_from_errno("cannot read %s", path);
    if (!S_ISDIR(status.st_mode))
        return error_new("%s is not a folder of recordings", path);
    return folder_open(folder, path);
}

static struct error *read_latest_run(struct request *request, struct profile *profile)
{
    struct folder folder;
    uint32_t run = NO_INDEX;
    struct error *error = request_open_run(request, &folder, &run);
    if (!error)
        error = folder_read(&folder, run, profile, 0);
    folder_close(&folder);
    return error;
}

struct error *request_read_inputs(struct request *request, enum profile_detail detail,
                                  struct profile **profile)
{
    *profile = profile_new(detail);
    struct error *error = request->input_count ? NULL : read_latest_run(request, *profile);
    for (size_t i = 0; !error && i < request->input_count; i++)
        error = input_read(*profile, request->inputs[i], 0);
    if (error) {
        profile_free(*profile);
        *profile = NULL;
    }
    return error;
}

static enum profile_detail detail_for(const struct request *request, unsigned needs)
{
    if (needs & NEED_THREADS)
        return DETAIL_THREADS;
    if (needs & WANT_THREADS)
        return request->input_count <= REQUEST_DETAILED_INPUTS ? DETAIL_THREADS : DETAIL_PROGRAMS;
    return needs & WITHOUT_TREE ? DETAIL_SITES : DETAIL_PROGRAMS;
}

struct error *request_load(struct request *request, unsigned needs)
{
    needs |= request->needs;
    if (!request->profile && request->roles[ROLE_SOURCE])
        TRY(request->roles[ROLE_SOURCE]->load(request));
    else if (!request->profile)
        TRY(request_read_inputs(request, detail_for(request, needs), &request->profile));
    request_prepare(request, request->profile, needs);
    return NULL;
}

unsigned request_row_needs(const struct request *request)
{
    unsigned keys = rows_full_keys(request->keys);
    return (keys & BY_CALLER ? NEED_SITES : 0) | (keys & BY_PROCESS ? NEED_THREADS : 0);
}
