#include "store/folder.h"

#include "base/heap.h"
#include "base/system.h"
#include "base/text.h"
#include "base/warn.h"
#include "common/recording.h"

#include <sys/stat.h>

static char *folder;

static long find_or_make(const char *path, struct file_status *status)
{
    long result = system_status(path, AT_SYMLINK_NOFOLLOW, status);

    if (result != -ENOENT)
        return result;
    result = SYSTEM_CALL(SYS_mkdirat, AT_FDCWD, path, 0700);
    return result && result != -EEXIST ? result : system_status(path, AT_SYMLINK_NOFOLLOW, status);
}

static bool is_foreign(const struct file_status *status, uint32_t user)
{
    return status->owner != user && status->owner != 0;
}

/* `status` is the parent's, and becomes that of the folder which `path` leads to. */
static const char *step_into(const char *path, uint32_t user, bool may_be_link,
                             struct file_status *status)
{
    bool anyone_can_plant = status->mode & S_IWOTH;
    long result = find_or_make(path, status);

    if (result)
        return warn_reason(result);
    if ((anyone_can_plant || S_ISLNK(status->mode)) && is_foreign(status, user))
        return "another user owns it, or a part of its path";
    if (S_ISLNK(status->mode) && !may_be_link)
        return "it is a symbolic link";
    if (S_ISLNK(status->mode) && (result = system_status(path, 0, status)))
        return warn_reason(result);
    return S_ISDIR(status->mode) ? NULL : warn_reason(-ENOTDIR);
}

static const char *walk(char *path, uint32_t user, bool is_default)
{
    struct file_status status = { 0 };

    for (char *end = path + 1; end[-1]; end++) {
        char letter = *end;
        if (letter && letter != '/')
            continue;
        *end = '\0';
        const char *problem = step_into(path, user, letter || !is_default, &status);
        *end = letter;
        if (problem)
            return problem;
    }
    if (is_foreign(&status, user))
        return "another user owns it";
    return is_default && (status.mode & 077) ? "other users have access to it" : NULL;
}

bool folder_open(const char *path)
{
    char default_path[64];
    struct text_builder builder = TEXT_BUILDER(default_path);
    uint32_t user = system_user();

    text_add(&builder, RECORDING_DEFAULT_FOLDER);
    text_add_number(&builder, user);
    folder = heap_copy_text(path ? path : default_path);
    const char *problem = folder ? walk(folder, user, !path) : warn_reason(-ENOMEM);
    /* A lack of room is for the report to tell: scripts capture their children's stderr. */
    if (problem && problem != warn_reason(-ENOSPC))
        WARN("not recording: cannot use ", path ? path : default_path, ": ", problem,
             "; set AUDITPROF_OUTPUT to a folder of your own");
    return !problem;
}

const char *folder_path(void)
{
    return folder;
}

char *folder_file_path(const char *name)
{
    return heap_join((const char *const[]){ folder, "/", name, NULL });
}
