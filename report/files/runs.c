#include "files/runs.h"

#include "base/clock.h"
#include "base/text.h"

#include <fnmatch.h>
#include <string.h>

/* From a request to start a program until its recording begins, on a busy machine. */
static const uint64_t longest_start_ns = 2ULL * NS_PER_SECOND;

/* A program that is started as `ld.so PROGRAM` is recorded under its own name. */
static const char any_loader[] = "ld.so";

static int compare_files(const void *left, const void *right)
{
    const struct folder_file *a = left, *b = right;
    if (a->start_unix_ns != b->start_unix_ns)
        return a->start_unix_ns < b->start_unix_ns ? -1 : 1;
    return strcmp(a->name, b->name);
}

static struct index_key process_key(const struct rec_process_id *process)
{
    return (struct index_key){ process->birth, index_pair(process->pid_namespace, process->pid),
                               0 };
}

/* The process itself, and then its ancestors. */
static const struct rec_process_id *relative(const struct folder_file *file, size_t degree)
{
    return degree ? &file->header.ancestors[degree - 1] : &file->header.process;
}

/* A launch of one file, and the previous one with the same key. */
struct request {
    struct folder_launch *launch;
    const struct folder_file *file;
    uint32_t previous;
};

/* Launches that no recording has answered yet, in lists from the latest. Empty when zeroed. */
struct requests {
    ARRAY(struct request) all;
    ARRAY(uint32_t) latest;
    struct index_map lists;
};

/* By file name, since a launch may leave the search along PATH to libc. */
static uint32_t *list_of(struct folder *folder, struct requests *requests, struct index_key key,
                         const char *path)
{
    const char *file_name = text_file_name(path);
    if (fnmatch("ld-*.so*", file_name, 0) == 0)
        file_name = any_loader;
    struct index_key name = index_key_of(string_pool_intern(&folder->strings, file_name));
    key.c = 1 + index_map_intern(&requests->lists, name, requests->lists.count);
    uint32_t list = index_map_intern(&requests->lists, key, requests->latest.count);
    if (list == requests->latest.count)
        ARRAY_PUSH(requests->latest, NO_INDEX);
    return &requests->latest.items[list];
}

static void add_requests(struct folder *folder, struct requests *requests, struct index_key key,
                         const struct folder_file *file)
{
    for (uint32_t i = 0; i < file->launch_count; i++) {
        struct folder_launch *launch = &folder->launches.items[file->first_launch + i];
        if (!launch->unrecorded)
            continue;
        uint32_t *latest = list_of(folder, requests, key, launch->path);
        ARRAY_PUSH(requests->all, (struct request){ launch, file, *latest });
        *latest = requests->all.count - 1;
    }
}

static void free_requests(struct requests *requests)
{
    ARRAY_FREE(requests->all);
    ARRAY_FREE(requests->latest);
    index_map_free(&requests->lists);
}

static bool began_at_exec(const struct folder_file *file)
{
    return file->header.version && !(file->header.flags & REC_FORKED);
}

static bool answer_relative(struct folder *folder, struct requests *requests,
                            const struct folder_file *file, const char *program)
{
    for (size_t degree = 0; degree <= RECORDING_ANCESTORS; degree++) {
        uint32_t *latest = list_of(folder, requests, process_key(relative(file, degree)), program);
        if (*latest == NO_INDEX)
            continue;
        const struct request *request = &requests->all.items[*latest];
        if (!--request->launch->unrecorded)
            *latest = request->previous;
        return true;
    }
    return false;
}

/* Returns a flag for each file: whether it answers a launch by its own process or an ancestor. */
static bool *answer_relatives(struct folder *folder)
{
    bool *is_answer = allocate(folder->files.count, sizeof *is_answer);
    struct requests requests = { 0 };
    ARRAY_EACH (file, folder->files) {
        is_answer[file - folder->files.items] =
            began_at_exec(file) && (answer_relative(folder, &requests, file, file->program) ||
                                    answer_relative(folder, &requests, file, any_loader));
        add_requests(folder, &requests, process_key(&file->header.process), file);
    }
    free_requests(&requests);
    return is_answer;
}

/* A process cannot name a parent that has ended or is in another namespace, and a time namespace
   changes its own name. It then belongs to whoever has just asked for its program, and has had no
   answer. */
static const struct folder_file *adopt(struct folder *folder, struct requests *requests,
                                       struct index_key subfolder, struct folder_file *file)
{
    for (uint32_t *link = list_of(folder, requests, subfolder, file->program); *link != NO_INDEX;) {
        struct request *request = &requests->all.items[*link];
        struct folder_launch *launch = request->launch;
        bool is_own_exec = launch->pid == request->file->header.process.pid;
        if (!launch->unrecorded || launch->unix_ns + longest_start_ns < file->start_unix_ns) {
            *link = request->previous;
        } else if (launch->unix_ns > file->start_unix_ns + longest_start_ns ||
                   (is_own_exec && launch->pid != file->header.process.pid)) {
            link = &request->previous;
        } else {
            launch->unrecorded--;
            file->follows_exec = is_own_exec;
            return request->file;
        }
    }
    return NULL;
}

/* The run of an earlier image of the process, or of its nearest recorded ancestor. */
static uint32_t inherited_run(const struct index_map *runs, const struct folder_file *file)
{
    uint32_t run = NO_INDEX;
    for (size_t degree = 0; run == NO_INDEX && degree <= RECORDING_ANCESTORS; degree++)
        run = index_map_find(runs, process_key(relative(file, degree)));
    return run;
}

/* Each of the launcher's subfolders is one run. Its `a` is 0 outside them. */
static struct index_key subfolder_key(struct folder *folder, const char *name)
{
    const char *slash = strchr(name, '/');
    return index_key_of(
        slash ? string_pool_format(&folder->strings, "%.*s", (int)(slash - name), name) : NULL);
}

static void group(struct folder *folder, const bool *is_answer, struct index_map *subfolders)
{
    struct index_map runs = { 0 };
    struct requests requests = { 0 };
    ARRAY_EACH (file, folder->files) {
        struct index_key subfolder = subfolder_key(folder, file->name);
        const struct folder_file *launcher = NULL;
        file->run = inherited_run(&runs, file);
        if (began_at_exec(file) && !is_answer[file - folder->files.items])
            launcher = adopt(folder, &requests, subfolder, file);
        if (subfolder.a)
            file->run = index_map_intern(subfolders, subfolder, folder->run_count);
        else if (file->run == NO_INDEX)
            file->run = launcher ? launcher->run : folder->run_count;
        if (!subfolder.a && file->header.process.pid)
            index_map_intern(&runs, process_key(&file->header.process), file->run);
        folder->run_count += file->run == folder->run_count;
        add_requests(folder, &requests, subfolder, file);
    }
    free_requests(&requests);
    index_map_free(&runs);
}

static void find_execs(struct folder *folder)
{
    struct index_map first_files = { 0 };
    for (uint32_t i = 0; i < folder->files.count; i++) {
        struct folder_file *file = &folder->files.items[i];
        struct index_key key = process_key(&file->header.process);
        key.c = file->run;
        file->follows_exec |= index_map_intern(&first_files, key, i) != i;
    }
    index_map_free(&first_files);
}

static uint32_t last_run_before(const struct folder *folder, uint64_t unix_ns)
{
    uint32_t count = 0;
    ARRAY_EACH (file, folder->files)
        count += file->start_unix_ns <= unix_ns && file->run == count;
    return count ? count - 1 : NO_INDEX;
}

void runs_find(struct folder *folder)
{
    struct index_map subfolders = { 0 };
    if (folder->files.count)
        qsort(folder->files.items, folder->files.count, sizeof *folder->files.items, compare_files);
    bool *is_answer = answer_relatives(folder);
    group(folder, is_answer, &subfolders);
    find_execs(folder);
    ARRAY_EACH (shortage, folder->shortages) {
        struct index_key subfolder = subfolder_key(folder, shortage->name);
        shortage->run = subfolder.a ? index_map_find(&subfolders, subfolder)
                                    : last_run_before(folder, shortage->unix_ns);
    }
    free(is_answer);
    index_map_free(&subfolders);
}
