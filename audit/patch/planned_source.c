#include "patch/planned_source.h"

#include "base/system.h"
#include "base/text.h"
#include "base/warn.h"

#include <linux/limits.h>
#include <unistd.h>

enum { FIRST_PAUSE_NS = 100000, LONGEST_PAUSE_NS = 5000000, PATIENCE_SECONDS = 120 };

static const struct plan_header *base;
static const char *folder; /* NULL for a saved plan */
/* Here, because dlopen may be called on a small stack. */
static char path_buffer[PATH_MAX], request_buffer[PIPE_BUF];

static const char *in_folder(const char *name)
{
    struct text_builder path = TEXT_BUILDER(path_buffer);

    text_add(&path, folder);
    text_add(&path, name);
    return path_buffer;
}

static long open_path(const char *path, int flags)
{
    return SYSTEM_CALL(SYS_openat, AT_FDCWD, path, flags | O_NONBLOCK | O_NOCTTY | O_CLOEXEC);
}

/* A copy, since a mapping would crash the program if the file shrank. Closes `fd`. */
static const struct plan_header *read_plan(long fd, const char **problem)
{
    long size = SYSTEM_CALL(SYS_lseek, fd, 0, SEEK_END), done = 0;
    char *file = size > 0 && size <= (long)PLAN_MAX_MB << 20 ? system_map_zeros(size) : NULL;

    SYSTEM_CALL(SYS_lseek, fd, 0, SEEK_SET);
    for (long got = 1; file && got > 0 && done < size; done += MAXIMUM(got, 0))
        got = SYSTEM_CALL(SYS_read, fd, file + done, size - done);
    SYSTEM_CALL(SYS_close, fd);
    /* What cannot be written does not count against the program's RLIMIT_DATA. */
    SYSTEM_CALL(SYS_mprotect, file, done, PROT_READ);
    *problem = plan_problem(file, done);
    return *problem ? NULL : (const struct plan_header *)file;
}

const char *planned_source_open(const char *setting)
{
    bool is_served = setting[text_length(setting) - 1] == '/';

    folder = is_served ? setting : NULL;
    long fd = open_path(is_served ? in_folder(PLAN_BASE_FILE) : setting, O_RDONLY);
    const char *problem = fd < 0 ? warn_reason(fd) : NULL;
    if (fd >= 0)
        base = read_plan(fd, &problem);
    /* A folder is out of reach when a child has outlived the launcher, or has become another user.
       Each of its objects then says so in the recording. */
    if (problem && !is_served)
        WARN("cannot use the plan ", setting, ": ", problem);
    return base ? plan_at(base, base->globs) : is_served ? "?" : NULL;
}

static bool launcher_listens(void)
{
    long fd = open_path(in_folder(PLAN_REQUEST_FIFO), O_WRONLY);

    return fd >= 0 && SYSTEM_CALL(SYS_close, fd) == 0;
}

/* Opened for reading too, so that a launcher that dies just now cannot raise SIGPIPE. Returns
   false if it is worth trying again. */
static bool send_request(const char *name, const char *path)
{
    struct text_builder request = TEXT_BUILDER(request_buffer);

    text_add_number(&request, SYSTEM_CALL(SYS_getpid));
    text_add(&request, " ");
    text_add(&request, name);
    text_add(&request, " ");
    text_add(&request, path);
    long fd = open_path(in_folder(PLAN_REQUEST_FIFO), O_RDWR);
    if (fd < 0)
        return false;
    long written = SYSTEM_CALL(SYS_write, fd, request_buffer, request.length + 1);
    SYSTEM_CALL(SYS_close, fd);
    return written > 0;
}

/* Only files and sleep are used, which a sandbox that allows dlopen is unlikely to forbid. */
static long await_plan(const char *name, const char *path)
{
    static bool gave_up;
    struct {
        long seconds, nanoseconds;
    } pause = { 0, FIRST_PAUSE_NS };
    uint64_t patience_ns = PATIENCE_SECONDS * UINT64_C(1000000000);
    long fd = open_path(in_folder(name), O_RDONLY);

    for (bool sent = false; fd == -ENOENT && !gave_up && launcher_listens();) {
        sent = sent || send_request(name, path);
        SYSTEM_CALL(SYS_nanosleep, &pause, NULL);
        gave_up = patience_ns < (uint64_t)pause.nanoseconds;
        patience_ns -= pause.nanoseconds;
        pause.nanoseconds = MINIMUM(pause.nanoseconds + pause.nanoseconds / 4, LONGEST_PAUSE_NS);
        fd = open_path(in_folder(name), O_RDONLY);
    }
    return fd;
}

static struct found_plan find_served(const struct plan_identity *identity, const char *path)
{
    struct found_plan found = { .problem = "the launcher was out of reach when it was loaded" };
    char name[PLAN_FILE_NAME_BYTES];

    plan_file_name(identity, name);
    long fd = await_plan(name, path);
    if (fd >= 0 && (found.file = read_plan(fd, &found.problem)) && found.file->object_count)
        found.object = plan_at(found.file, found.file->objects);
    return found;
}

static struct found_plan find_saved(const struct plan_identity *identity, const char *path)
{
    struct found_plan found = { base, plan_find(base, identity), NULL };
    const struct plan_object *objects = plan_at(base, base->objects);

    for (uint32_t i = 0; !found.object && i < base->object_count; i++) {
        if (objects[i].function_count &&
            text_equals(plan_at(base, objects[i].name), text_file_name(path))) {
            WARN("the plan was made for another build of ", path, "; save it again");
            found.problem = "the plan was made for another build of it";
        }
    }
    return found;
}

struct found_plan planned_source_find(const struct plan_identity *identity, const char *path)
{
    return folder ? find_served(identity, path) : find_saved(identity, path);
}
