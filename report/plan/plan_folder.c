#include "plan/plan_folder.h"

#include "base/workers.h"
#include "plan/plan_writer.h"

#include <dirent.h>
#include <fcntl.h>
#include <libelf.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

struct error *plan_folder_make(struct plan_folder *folder)
{
    const char *parent = getenv("TMPDIR");
    char *real_parent = realpath(parent && *parent ? parent : "/tmp", NULL);
    char *path = format_text("%s/auditprof-plan-XXXXXX", real_parent ? real_parent : "/tmp");
    free(real_parent);
    *folder = (struct plan_folder){ .requests = -1 };
    if (!mkdtemp(path)) {
        struct error *error = error_from_errno("cannot make %s; set TMPDIR", path);
        free(path);
        return error;
    }
    folder->path = path;

    /* With a writer of its own, the FIFO never reads as ended. */
    char *fifo = format_text("%s/" PLAN_REQUEST_FIFO, path);
    if (mkfifo(fifo, 0600) == 0)
        folder->requests = open(fifo, O_RDWR | O_NONBLOCK | O_CLOEXEC);
    struct error *error = folder->requests < 0 ? error_from_errno("cannot make %s", fifo) : NULL;
    free(fifo);
    return error;
}

void plan_folder_remove(struct plan_folder *folder)
{
    DIR *entries = folder->path ? opendir(folder->path) : NULL;
    if (entries) {
        for (struct dirent *entry; (entry = readdir(entries));)
            unlinkat(dirfd(entries), entry->d_name, 0);
        closedir(entries);
        rmdir(folder->path);
    }
    if (folder->requests >= 0)
        close(folder->requests);
    ARRAY_EACH (path, folder->served_paths)
        free(*path);
    ARRAY_FREE(folder->served_paths);
    free(folder->path);
}

/* A module must never see half a file. The file need not survive a crash, so it is not synced. */
static struct error *publish(const struct plan_folder *folder, const char *name, const char *globs,
                             const struct object_plan *object)
{
    struct bytes file = { 0 };
    struct error *error = plan_write(globs, object, object != NULL, &file);
    char *draft = format_text("%s/%s.draft", folder->path, name);
    char *path = format_text("%s/%s", folder->path, name);
    if (!error) {
        FILE *stream = fopen(draft, "we");
        bool written = stream && fwrite(file.items, 1, file.count, stream) == file.count;
        if ((stream && fclose(stream) != 0) || !written || rename(draft, path) != 0)
            error = error_from_errno("cannot write a plan in %s", folder->path);
    }
    free(path);
    free(draft);
    ARRAY_FREE(file);
    return error;
}

struct filling {
    const struct plan_folder *folder;
    struct planner *planner;
};

static struct error *add_plan(void *context, size_t index)
{
    const struct filling *filling = context;
    struct object_plan object = filling->planner->objects.items[index];
    char name[PLAN_FILE_NAME_BYTES];
    plan_file_name(&object.identity, name);
    object_plan_make(&object, &filling->planner->selection);
    struct error *error =
        publish(filling->folder, name, filling->planner->selection.globs, &object);
    object_plan_free(&object);
    return error;
}

static size_t file_bytes(const struct object_plan *object)
{
    size_t bytes = 0;
    elf_rawfile(binary_elf(object->binary), &bytes);
    return bytes;
}

static int compare_largest_first(const void *left, const void *right)
{
    return (file_bytes(left) < file_bytes(right)) - (file_bytes(left) > file_bytes(right));
}

struct error *plan_folder_fill(struct plan_folder *folder, struct planner *planner)
{
    planner_list(planner);
    if (planner->objects.count)
        qsort(planner->objects.items, planner->objects.count, sizeof *planner->objects.items,
              compare_largest_first);
    TRY(workers_run(planner->objects.count, add_plan, &(struct filling){ folder, planner }));
    return publish(folder, PLAN_BASE_FILE, planner->selection.globs, NULL);
}

/* Text to free: the file that the path names for that process, as in dlopen of a memfd. */
static char *path_as_seen_by(long pid, const char *path)
{
    static const char self[] = "/proc/self/";
    if (strncmp(path, self, strlen(self)) == 0)
        return format_text("/proc/%ld/%s", pid, path + strlen(self));
    return *path == '/' ? format_text("%s", path) : format_text("/proc/%ld/cwd/%s", pid, path);
}

static bool is_published(const struct plan_folder *folder, const char *name)
{
    char *path = format_text("%s/%s", folder->path, name);
    bool exists = access(path, F_OK) == 0;
    free(path);
    return exists;
}

static struct error *answer(struct plan_folder *folder, struct selection *selection,
                            const struct search_paths *paths, const char *request)
{
    char *end, name[PLAN_FILE_NAME_BYTES];
    long pid = strtol(request, &end, 10);
    int path_at = 0;
    if (sscanf(end, " %64[0-9a-f]%*1[ ]%n", name, &path_at) != 1 || !path_at ||
        is_published(folder, name))
        return NULL;
    char *path = path_as_seen_by(pid, end + path_at);
    ARRAY_PUSH(folder->served_paths, path);

    /* A finder remembers paths, and a run may build one file again and again. */
    struct finder *finder = finder_new(paths);
    struct object_plan object = object_plan_new(finder_current(finder, path));
    char own_name[PLAN_FILE_NAME_BYTES];
    plan_file_name(&object.identity, own_name);
    if (strcmp(own_name, name) == 0)
        object_plan_make(&object, selection);
    else
        object.refusal = "the launcher could not read its file";
    struct error *error = publish(folder, name, selection->globs, &object);
    object_plan_free(&object);
    finder_free(finder);
    return error;
}

struct error *plan_folder_answer(struct plan_folder *folder, struct selection *selection,
                                 const struct search_paths *paths)
{
    ssize_t got = read(folder->requests, folder->pending + folder->pending_bytes,
                       sizeof folder->pending - folder->pending_bytes);
    size_t left = folder->pending_bytes + (got > 0 ? got : 0);
    const char *request = folder->pending;
    for (const char *end; (end = memchr(request, '\0', left)); request = end + 1) {
        TRY(answer(folder, selection, paths, request));
        left -= end + 1 - request;
    }
    folder->pending_bytes = left < PIPE_BUF ? left : 0;
    memmove(folder->pending, request, folder->pending_bytes);
    return NULL;
}
