#include "files/launch_record.h"

#include "files/saved.h"
#include "profile/samples.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <unistd.h>

#define LAUNCH_RECORD_NAME "launch.audprof"

/* The kernel knows a file by its real path, and the loader by the one that it opened. */
static struct index_key identity_of(struct string_pool *texts, const struct object *object)
{
    if (*object->build_id)
        return index_key_of(string_pool_intern(texts, object->build_id));
    char *real_path = realpath(object->path, NULL);
    return index_key_of(real_path ? string_pool_take(texts, real_path)
                                  : string_pool_intern(texts, object->path));
}

void launch_record_add(struct profile *profile, uint32_t run, const struct profile *record)
{
    struct string_pool texts = { 0 };
    struct index_map recorded = { 0 };
    /* Copies of one file share a build ID, and the latest run's is the likeliest. */
    for (uint32_t i = profile->objects.count; record->objects.count && i-- > 0;)
        index_map_intern(&recorded, identity_of(&texts, &profile->objects.items[i]), i);
    uint32_t *objects = allocate(record->objects.count, sizeof *objects);
    for (size_t i = 0; i < record->objects.count; i++) {
        const struct object *object = &record->objects.items[i];
        objects[i] = index_map_find(&recorded, identity_of(&texts, object));
        if (objects[i] == NO_INDEX)
            objects[i] = profile_add_object(profile, object->path, object->build_id);
    }
    samples_merge(profile, record, run, objects);
    profile_add_run(profile, run, &record->runs.items[0]);
    /* A recording does not know when a process was killed or called _exit. */
    struct run *sum = &profile->runs.items[run];
    if (sum->wall_ns < sum->elapsed_ns)
        sum->wall_ns = sum->elapsed_ns;
    free(objects);
    index_map_free(&recorded);
    string_pool_free(&texts);
}

struct error *launch_record_write(const struct profile *record, const char *folder)
{
    char *path = format_text("%s/" LAUNCH_RECORD_NAME, folder);
    struct error *error = saved_write(record, path);
    free(path);
    return error;
}

static struct error *read_record(struct profile *profile, uint32_t run, int descriptor)
{
    struct profile *record = profile_new(DETAIL_THREADS);
    struct error *error = saved_read(record, descriptor, 0);
    if (!error && record->runs.count != 1)
        error = error_new("it is not the record of one launch; remove it");
    if (!error)
        launch_record_add(profile, run, record);
    profile_free(record);
    return error;
}

struct error *launch_record_read(struct profile *profile, uint32_t run, const char *folder)
{
    char *path = format_text("%s/" LAUNCH_RECORD_NAME, folder);
    int descriptor = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    struct error *error = NULL;
    if (descriptor >= 0) {
        error = error_wrap(read_record(profile, run, descriptor), "%s", path);
        close(descriptor);
    } else if (errno != ENOENT) {
        error = error_from_errno("cannot read %s", path);
    }
    free(path);
    return error;
}

void launch_record_remove_if_alone(const char *folder)
{
    DIR *directory = opendir(folder);
    if (!directory)
        return;
    const struct dirent *entry;
    do
        entry = readdir(directory);
    while (entry && (entry->d_name[0] == '.' || strcmp(entry->d_name, LAUNCH_RECORD_NAME) == 0));
    if (!entry)
        unlinkat(dirfd(directory), LAUNCH_RECORD_NAME, 0);
    closedir(directory);
}
