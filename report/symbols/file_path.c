#include "symbols/file_path.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <sys/syscall.h>
#include <unistd.h>

#if __has_include(<linux/openat2.h>)
#include <linux/openat2.h>
#endif

static int open_inside(const char *root, const char *path, int flags)
{
    if (!root)
        return open(path, flags);
    int folder = open(root, O_PATH | O_DIRECTORY | O_CLOEXEC);
    if (folder < 0)
        return -1;
    int fd = -1;
    errno = ENOSYS;
#if defined RESOLVE_IN_ROOT && defined SYS_openat2
    struct open_how how = { .flags = flags, .resolve = RESOLVE_IN_ROOT };
    fd = (int)syscall(SYS_openat2, folder, path, &how, sizeof how);
#endif
    /* Before Linux 5.6 an absolute link leads out of the root, to a file that will not match. */
    if (fd < 0 && (errno == ENOSYS || errno == EPERM))
        fd = openat(folder, path + strspn(path, "/"), flags);
    close(folder);
    return fd;
}

static int open_if_regular(const char *root, const char *path, int flags, struct stat *status)
{
    int fd = open_inside(root, path, flags | O_CLOEXEC);
    if (fd >= 0 && (fstat(fd, status) != 0 || !S_ISREG(status->st_mode))) {
        close(fd);
        return -1;
    }
    return fd;
}

int open_regular_file(const char *root, const char *path, struct stat *status)
{
    int probe = open_if_regular(root, path, O_PATH, status);
    if (probe < 0)
        return -1;
    close(probe);
    return open_if_regular(root, path, O_RDONLY | O_NONBLOCK | O_NOCTTY, status);
}

const char *folder_of(struct store *store, const char *path)
{
    const char *slash = strrchr(path, '/');
    return slash ? store_format(store, "%.*s", (int)(slash - path), path) : ".";
}

const char *real_folder_of(struct store *store, const char *path)
{
    const char *real = store_take(store, realpath(path, NULL));
    return folder_of(store, real ? real : path);
}
