#include "files/folder.h"

#include "base/clock.h"
#include "files/launch_record.h"
#include "files/liveness.h"
#include "files/recording.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

/* A pipe under a recording's name must not block. */
enum { OPEN_FLAGS = O_RDONLY | O_CLOEXEC | O_NONBLOCK };

static char *private_path(void)
{
    return format_text(RECORDING_DEFAULT_FOLDER "%u", geteuid());
}

static const char *chosen_path(void)
{
    const char *path = getenv("AUDITPROF_OUTPUT");
    return path && *path ? path : NULL;
}

static struct error *check_private(const char *path)
{
    struct stat status;
    if (lstat(path, &status) == 0 && (!S_ISDIR(status.st_mode) || status.st_uid != geteuid() ||
                                      (status.st_mode & (S_IWGRP | S_IWOTH))))
        return error_new("%s is not a folder of yours alone; remove it, or set AUDITPROF_OUTPUT",
                         path);
    return NULL;
}

struct error *folder_make_private(char **path)
{
    *path = private_path();
    if (mkdir(*path, 0700) != 0 && errno != EEXIST)
        return error_from_errno("cannot make %s", *path);
    return check_private(*path);
}

/* A file that cannot be read is listed all the same, so that reading its run says why. */
static void list_file(struct folder *folder, int directory, const char *prefix, const char *name)
{
    struct folder_file file = { 0 };
    struct stat status = { 0 };
    int descriptor = openat(directory, name, OPEN_FLAGS);
    if (descriptor < 0 && errno == ENOENT)
        return;
    ssize_t bytes = -1;
    if (descriptor >= 0) {
        bytes = pread(descriptor, &file.header, sizeof file.header, 0);
        fstat(descriptor, &status);
        close(descriptor);
    }
    if (bytes >= 0 && recording_is_unready(&file.header, bytes)) {
        folder->unready_count++;
        return;
    }
    struct error *error = recording_check(&file.header, status.st_size);
    file.start_unix_ns = file.header.start_unix_ns;
    if (error) {
        file.header = (struct rec_header){ 0 };
        file.start_unix_ns =
            (uint64_t)status.st_mtim.tv_sec * NS_PER_SECOND + status.st_mtim.tv_nsec;
        error_free(error);
    }
    file.name = format_text("%s%s", prefix, name);
    file.stored_bytes = (uint64_t)status.st_blocks * 512;
    file.inode = status.st_ino;
    ARRAY_PUSH(folder->files, file);
}

static bool has_suffix(const char *name, const char *suffix)
{
    return strlen(name) > strlen(suffix) &&
           strcmp(name + strlen(name) - strlen(suffix), suffix) == 0;
}

/* `prefix` is "" or a subfolder with its slash. */
static struct error *list_files(struct folder *folder, const char *prefix)
{
    char *path = format_text("%s/%s", folder->path, prefix);
    DIR *directory = opendir(path);
    struct error *error = NULL;
    if (!directory && errno != ENOENT && !(*prefix && errno == ENOTDIR))
        error = error_from_errno("cannot read %s", path);
    free(path);
    for (struct dirent *entry; directory && !error && (entry = readdir(directory));) {
        const char *name = entry->d_name;
        if (name[0] != '.' && has_suffix(name, RECORDING_SUFFIX)) {
            list_file(folder, dirfd(directory), prefix, name);
        } else if (!*prefix && !strncmp(name, FOLDER_LAUNCH_PREFIX, strlen(FOLDER_LAUNCH_PREFIX))) {
            char *subfolder = format_text("%s/", name);
            error = list_files(folder, subfolder);
            free(subfolder);
        }
    }
    if (directory)
        closedir(directory);
    return error;
}

static int compare_files(const void *left, const void *right)
{
    const struct folder_file *a = left, *b = right;
    if (a->start_unix_ns != b->start_unix_ns)
        return a->start_unix_ns < b->start_unix_ns ? -1 : 1;
    return strcmp(a->name, b->name);
}

static struct index_key process_key(const struct rec_process_id *process)
{
    return (struct index_key){ .a = process->birth, .c = process->pid };
}

/* The run of an earlier image of the process, or of its nearest recorded ancestor. */
static uint32_t inherited_run(const struct index_map *runs, const struct rec_header *header)
{
    uint32_t run = index_map_find(runs, process_key(&header->process));
    for (size_t i = 0; run == NO_INDEX && i < RECORDING_ANCESTORS; i++)
        run = index_map_find(runs, process_key(&header->ancestors[i]));
    return run;
}

static void group_into_runs(struct folder *folder)
{
    struct index_map runs = { 0 };
    struct string_pool subfolders = { 0 };
    ARRAY_EACH (file, folder->files) {
        int subfolder_length = (int)strcspn(file->name, "/");
        if (file->name[subfolder_length]) {
            char *subfolder = format_text("%.*s", subfolder_length, file->name);
            struct index_key key = { .b = (uintptr_t)string_pool_take(&subfolders, subfolder) };
            file->run = index_map_intern(&runs, key, folder->run_count);
        } else {
            file->run = inherited_run(&runs, &file->header);
            if (file->run == NO_INDEX)
                file->run = folder->run_count;
            if (file->header.process.pid)
                index_map_intern(&runs, process_key(&file->header.process), file->run);
        }
        if (file->run == folder->run_count)
            folder->run_count++;
    }
    string_pool_free(&subfolders);
    index_map_free(&runs);
}

static void find_execs(struct folder *folder)
{
    struct index_map first_files = { 0 };
    for (uint32_t i = 0; i < folder->files.count; i++) {
        struct folder_file *file = &folder->files.items[i];
        struct index_key key = process_key(&file->header.process);
        key.b = file->run;
        file->follows_exec = index_map_intern(&first_files, key, i) != i;
    }
    index_map_free(&first_files);
}

struct error *folder_open(struct folder *folder, const char *path)
{
    *folder = (struct folder){ .path = format_text("%s", path) };
    TRY(list_files(folder, ""));
    if (folder->files.count)
        qsort(folder->files.items, folder->files.count, sizeof *folder->files.items, compare_files);
    group_into_runs(folder);
    find_execs(folder);
    return NULL;
}

struct error *folder_open_default(struct folder *folder)
{
    if (chosen_path())
        return folder_open(folder, chosen_path());
    *folder = (struct folder){ 0 };
    char *path = private_path();
    struct error *error = check_private(path);
    if (!error)
        error = folder_open(folder, path);
    free(path);
    return error;
}

static struct error *read_file(const char *path, struct recording *recording,
                               struct profile *profile, uint32_t run)
{
    int descriptor = open(path, OPEN_FLAGS);
    if (descriptor < 0)
        return error_from_errno("cannot read %s", path);
    struct error *error = recording_read_file(descriptor, recording, profile, run);
    close(descriptor);
    return error_wrap(error, "%s", path);
}

static struct error *read_launch_records(const struct folder *folder, uint32_t run,
                                         struct profile *profile, uint32_t profile_run)
{
    struct error *error = launch_record_read(profile, profile_run, folder->path);
    uint32_t next_run = 0;
    ARRAY_EACH (file, folder->files) {
        const char *slash = strchr(file->name, '/');
        if (error || !slash || file->run < next_run || (run != NO_INDEX && file->run != run))
            continue;
        next_run = file->run + 1;
        char *path = format_text("%s/%.*s", folder->path, (int)(slash - file->name), file->name);
        error = launch_record_read(profile, profile_run, path);
        free(path);
    }
    return error;
}

struct error *folder_read(const struct folder *folder, uint32_t run, struct profile *profile,
                          uint32_t profile_run)
{
    /* The wall time is that in which any of the processes was running. */
    struct run sum = { .input_count = 1 };
    uint64_t covered_until_ns = 0;
    uint32_t next_run = 0;
    ARRAY_EACH (file, folder->files) {
        if (run != NO_INDEX && file->run != run)
            continue;
        char *path = format_text("%s/%s", folder->path, file->name);
        struct recording recording = { .follows_exec = file->follows_exec };
        struct error *error = read_file(path, &recording, profile, profile_run);
        free(path);
        if (error)
            return error;
        if (!sum.program) {
            sum.program = recording.program;
            sum.start_unix_ns = recording.start_unix_ns;
        }
        if (file->run >= next_run) {
            sum.other_commands += recording.program != sum.program;
            next_run = file->run + 1;
        }
        uint64_t end_ns = saturating_sum(recording.start_unix_ns, recording.wall_ns);
        if (covered_until_ns < recording.start_unix_ns)
            covered_until_ns = recording.start_unix_ns;
        if (covered_until_ns < end_ns) {
            sum.wall_ns += end_ns - covered_until_ns;
            covered_until_ns = end_ns;
        }
    }
    if (!sum.program)
        return folder_missing_error(folder);
    profile_add_run(profile, profile_run, &sum);
    return read_launch_records(folder, run, profile, profile_run);
}

struct error *folder_missing_error(const struct folder *folder)
{
    return error_new("no recording in %s%s; make one with: LD_AUDIT=libaudprof.so PROGRAM",
                     folder->path,
                     folder->unready_count ? ", only files that are empty or truncated" : "");
}

char *folder_program(const struct folder *folder, const struct folder_file *file)
{
    char *path = format_text("%s/%s", folder->path, file->name), *program = allocate(PATH_MAX, 1);
    int descriptor = file->header.program ? open(path, OPEN_FLAGS) : -1;
    if (descriptor >= 0) {
        if (pread(descriptor, program, PATH_MAX - 1, file->header.program) < 0)
            *program = '\0';
        close(descriptor);
    }
    free(path);
    return program;
}

bool folder_file_is_live(const struct folder_file *file)
{
    return liveness_of_recording(&file->header, file->inode);
}

struct error *folder_remove_file(const struct folder *folder, const struct folder_file *file)
{
    char *path = format_text("%s/%s", folder->path, file->name);
    struct error *error = NULL;
    if (unlink(path) != 0 && errno != ENOENT) {
        error = error_from_errno("cannot remove %s", path);
    } else {
        *strrchr(path, '/') = '\0';
        launch_record_remove_if_alone(path);
        /* This succeeds once the launcher's subfolder is empty. */
        if (strchr(file->name, '/'))
            rmdir(path);
    }
    free(path);
    return error;
}

void folder_close(struct folder *folder)
{
    ARRAY_EACH (file, folder->files)
        free(file->name);
    ARRAY_FREE(folder->files);
    free(folder->path);
    folder->path = NULL;
}
