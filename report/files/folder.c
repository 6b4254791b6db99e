#include "files/folder.h"

#include "base/text.h"
#include "files/launch_record.h"
#include "files/packed.h"
#include "files/recording.h"
#include "files/runs.h"
#include "profile/notices.h"

#include <errno.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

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

struct error *folder_open(struct folder *folder, const char *path)
{
    *folder = listing_new(path);
    TRY(listing_add_all(folder));
    runs_find(folder);
    return NULL;
}

void folder_open_file(struct folder *folder, const char *path)
{
    const char *name = text_file_name(path);
    char *parent =
        name == path ? format_text(".") : format_text("%.*s", (int)(name - path - 1), path);
    *folder = listing_new(parent);
    listing_add_file(folder, name);
    runs_find(folder);
    free(parent);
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

static struct error *read_packed(const struct folder *folder, int descriptor, uint32_t offset,
                                 struct recording *recording, struct profile *profile, uint32_t run)
{
    struct pack_words words;
    struct error *error =
        packed_read(descriptor, offset, PACKED_WHOLE, listing_bases(folder), &words);
    recording->bytes = words.items;
    recording->size = words.count * sizeof *words.items;
    if (!error)
        error = recording_parse(recording, profile, run);
    free(words.items);
    return error;
}

static struct error *read_file(const struct folder *folder, const struct folder_file *file,
                               struct recording *recording, struct profile *profile, uint32_t run)
{
    char *path = folder_path_of(folder, file->name);
    int descriptor = open(path, FOLDER_OPEN_FLAGS);
    struct error *error = NULL;
    if (descriptor >= 0) {
        error = file->pack_offset
                    ? read_packed(folder, descriptor, file->pack_offset, recording, profile, run)
                    : recording_read_file(descriptor, recording, profile, run);
        error = error_wrap(error, "%s", path);
        close(descriptor);
    } else {
        error = error_from_errno("cannot read %s", path);
        const struct packed_place *place =
            file->pack_offset ? NULL : listing_find_packed(folder, file, 0, true);
        if (place) {
            struct folder_file moved = { .name = place->name, .pack_offset = place->offset };
            error_free(error);
            error = read_file(folder, &moved, recording, profile, run);
        }
    }
    free(path);
    return error;
}

static bool is_in(const struct folder_file *file, uint32_t run)
{
    return run == NO_INDEX || file->run == run;
}

static struct index_key name_key(struct profile *profile, const char *path)
{
    return index_key_of(string_pool_intern(&profile->strings, text_file_name(path)));
}

/* Notes the programs that were started and left no recording. Returns whether there were any. */
static bool add_unrecorded(const struct folder *folder, uint32_t run, struct profile *profile)
{
    struct index_map recorded = { 0 };
    bool has_any = false;
    ARRAY_EACH (file, folder->files)
        if (is_in(file, run))
            index_map_intern(&recorded, name_key(profile, file->program), 0);
    ARRAY_EACH (file, folder->files) {
        for (uint32_t i = 0; is_in(file, run) && i < file->launch_count; i++) {
            const struct folder_launch *launch = &folder->launches.items[file->first_launch + i];
            if (!launch->unrecorded)
                continue;
            bool has_others =
                index_map_find(&recorded, name_key(profile, launch->path)) != NO_INDEX;
            profile_add_note(profile,
                             &(struct note){ .kind = REC_NOTE_LAUNCHED,
                                             .object = NO_INDEX,
                                             .name = launch->path,
                                             .reason = has_others ? "some of the times" : "" });
            has_any = true;
        }
    }
    index_map_free(&recorded);
    return has_any;
}

/* A mark does not say whose programs went unrecorded. It may be any earlier run that misses some,
   and else the user's latest run is missing altogether. */
static bool ran_out_of_room(const struct folder *folder, uint32_t run, bool misses_programs)
{
    ARRAY_EACH (shortage, folder->shortages)
        if (shortage->run != NO_INDEX &&
            (run == NO_INDEX || run == shortage->run || (run < shortage->run && misses_programs)))
            return true;
    return false;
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

/* Each process takes about 150 kB while it is kept apart. */
static void limit_detail(const struct folder *folder, uint32_t run, struct profile *profile)
{
    enum { MOST_PROCESSES_APART = 1000 };
    size_t count = 0;
    ARRAY_EACH (file, folder->files)
        count += is_in(file, run);
    if (profile->may_merge_processes && profile->detail == DETAIL_THREADS &&
        !profile->processes.count && count > MOST_PROCESSES_APART)
        profile->detail = DETAIL_PROGRAMS;
}

struct error *folder_read(const struct folder *folder, uint32_t run, struct profile *profile,
                          uint32_t profile_run)
{
    /* The wall time is that in which any of the processes was running. */
    struct run sum = { .input_count = 1 };
    uint64_t covered_until_ns = 0;
    uint32_t next_run = 0;
    limit_detail(folder, run, profile);
    bool lacked_room = ran_out_of_room(folder, run, add_unrecorded(folder, run, profile));
    ARRAY_EACH (file, folder->files) {
        if (!is_in(file, run))
            continue;
        struct recording recording = { .follows_exec = file->follows_exec };
        TRY(read_file(folder, file, &recording, profile, profile_run));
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
    ARRAY_EACH (process, profile->processes)
        if (lacked_room && process->run == profile_run)
            process->flags |= PROCESS_OTHERS_LOST;
    profile_add_run(profile, profile_run, &sum);
    return folder->is_whole ? read_launch_records(folder, run, profile, profile_run) : NULL;
}

struct error *folder_missing_error(const struct folder *folder)
{
    if (folder->shortages.count)
        return error_new("no recording in %s: " NOTICES_NO_ROOM, folder->path);
    return error_new("no recording in %s%s; make one with: LD_AUDIT=libaudprof.so PROGRAM",
                     folder->path,
                     folder->unready_count ? ", only files that are empty or truncated" : "");
}

/* Sets `was_gone` if there was no such file. */
static struct error *remove_name(const struct folder *folder, const char *name,
                                 uint32_t pack_offset, bool *was_gone)
{
    char *path = folder_path_of(folder, name);
    struct error *error = NULL;
    if (pack_offset)
        error = packed_remove(path, pack_offset);
    else if (unlink(path) != 0 && !(*was_gone = errno == ENOENT))
        error = error_from_errno("cannot remove %s", path);
    *strrchr(path, '/') = '\0';
    launch_record_remove_if_alone(path);
    /* This succeeds once the launcher's subfolder is empty. */
    if (strchr(name, '/'))
        rmdir(path);
    free(path);
    return error;
}

struct error *folder_remove_file(const struct folder *folder, const struct folder_file *file)
{
    bool was_gone = false;
    ARRAY_EACH (shortage, folder->shortages)
        if (shortage->run == file->run)
            TRY(remove_name(folder, shortage->name, 0, &was_gone));
    was_gone = false;
    if (!file->pack_offset || !file->header.version)
        TRY(remove_name(folder, file->name, file->pack_offset, &was_gone));
    const struct packed_place *place;
    for (uint32_t n = 0; (place = listing_find_packed(folder, file, n, was_gone && !n)); n++)
        TRY(remove_name(folder, place->name, place->offset, &was_gone));
    return NULL;
}

void folder_close(struct folder *folder)
{
    listing_free(folder);
}
