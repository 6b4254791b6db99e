#include "store/file.h"

#include "base/startup.h"
#include "base/system.h"
#include "base/text.h"
#include "common/recording.h"
#include "store/folder.h"
#include "store/room.h"

#include <linux/fs.h>
#include <sys/file.h>
#include <sys/resource.h>

enum { ADVICE_POPULATE_WRITE = 23 };

/* Truncating the file would kill its program, so not even the owner may write to it. */
enum { USUAL_MODE = 0400, LENGTHENING_MODE = 0600 };

void file_name(char name[FILE_NAME_BYTES], const char *prefix, uint32_t pid, uint64_t unix_ns)
{
    struct text_builder builder = { .start = name, .capacity = FILE_NAME_BYTES };

    text_add(&builder, prefix);
    text_add_number(&builder, pid);
    text_add(&builder, "-");
    text_add_number(&builder, unix_ns);
    text_add(&builder, RECORDING_SUFFIX);
}

bool file_is_in_use(int fd)
{
    return SYSTEM_CALL(SYS_flock, fd, LOCK_SH | LOCK_NB) == -EWOULDBLOCK;
}

/* A lock lasts while its open file does, and a mapping keeps that open. But under overlayfs the
   mapping is of another file. A forked child has the same folder, and need not try again. */
static bool mapping_keeps_lock(const char *path)
{
    static bool keeps;
    long fd = keeps ? -1 : SYSTEM_CALL(SYS_openat, AT_FDCWD, path, O_RDONLY | O_CLOEXEC);

    if (fd >= 0) {
        keeps = file_is_in_use((int)fd);
        SYSTEM_CALL(SYS_close, fd);
    }
    return keeps;
}

/* Otherwise a page needs new storage each time it is written out and changed again, and on a full
   disk that change raises SIGBUS. Only an empty file takes the flag. */
static void write_in_place(int fd)
{
    int flags = 0;

    SYSTEM_CALL(SYS_ioctl, fd, FS_IOC_GETFLAGS, &flags);
    flags = (flags | FS_NOCOW_FL) & ~(FS_COMPR_FL | FS_NOCOMP_FL);
    SYSTEM_CALL(SYS_ioctl, fd, FS_IOC_SETFLAGS, &flags);
}

static long map_new(struct mapped_file *file, int fd, size_t first_bytes)
{
    /* Whatever the umask is. */
    SYSTEM_CALL(SYS_fchmod, fd, USUAL_MODE);
    if (room_is_copy_on_write())
        write_in_place(fd);
    file->is_locked = !SYSTEM_CALL(SYS_flock, fd, LOCK_EX | LOCK_NB);
    long result = SYSTEM_CALL(SYS_ftruncate, fd, first_bytes);
    if (result)
        return result;
    file->file_bytes = first_bytes;
    struct file_status status;
    system_status_at(fd, "", AT_EMPTY_PATH, &status);
    file->inode = status.inode;
    file->start = system_map(NULL, file->mapped_bytes, PROT_NONE, MAP_SHARED, fd, 0);
    return file->start ? 0 : -ENODEV;
}

long file_create(struct mapped_file *file, const char *name, size_t mapped_bytes,
                 size_t first_bytes)
{
    if (first_bytes > system_limit(RLIMIT_FSIZE))
        return -EFBIG;
    if (!room_take_file(first_bytes))
        return -ENOSPC;
    *file = (struct mapped_file){ .mapped_bytes = mapped_bytes, .path = folder_file_path(name) };
    if (!file->path)
        return -ENOMEM;
    long fd = SYSTEM_CALL(SYS_openat, AT_FDCWD, file->path,
                          O_RDWR | O_CREAT | O_EXCL | O_NOFOLLOW | O_CLOEXEC, USUAL_MODE);
    if (fd < 0)
        return fd == -EDQUOT ? -ENOSPC : fd;
    long result = map_new(file, (int)fd, first_bytes);
    SYSTEM_CALL(SYS_close, fd);

    if (!result) {
        file->is_locked = file->is_locked && mapping_keeps_lock(file->path);
        file_reserve(file, first_bytes);
        if (file->usable_bytes == first_bytes)
            return 0;
        file_unmap_from(file, 0);
    }
    file_remove(file);
    return result ? result : -ENOSPC;
}

void file_remove(const struct mapped_file *file)
{
    SYSTEM_CALL(SYS_unlinkat, AT_FDCWD, file->path, 0);
}

static long truncate_read_only(const char *path, size_t bytes)
{
    long result = SYSTEM_CALL(SYS_truncate, path, bytes);

    if (result != -EACCES || SYSTEM_CALL(SYS_fchmodat, AT_FDCWD, path, LENGTHENING_MODE))
        return result;
    result = SYSTEM_CALL(SYS_truncate, path, bytes);
    SYSTEM_CALL(SYS_fchmodat, AT_FDCWD, path, USUAL_MODE);
    return result;
}

static long set_length(struct mapped_file *file, size_t bytes)
{
    struct file_status status;
    long result = system_status(file->path, AT_SYMLINK_NOFOLLOW, &status);

    if (result)
        return result;
    if ((status.mode & S_IFMT) != S_IFREG || status.inode != file->inode)
        return -ENOENT;
    /* A forked child that shares the file may have lengthened it already. */
    if (status.bytes < bytes && (result = truncate_read_only(file->path, bytes)))
        return result;
    file->file_bytes = bytes;
    return 0;
}

long file_lengthen(struct mapped_file *file, size_t bytes)
{
    if (bytes <= file->file_bytes)
        return 0;
    /* Going past this limit would raise SIGXFSZ. */
    size_t allowed = system_limit(RLIMIT_FSIZE) & -startup.page_bytes;
    long result = allowed > file->file_bytes ? set_length(file, MINIMUM(bytes, allowed)) : 0;
    return !result && bytes > allowed ? -EFBIG : result;
}

/* A write by the kernel fails with EFAULT where the program's own would raise SIGBUS. */
static bool touch_through_kernel(char *page)
{
    uint64_t *word = (uint64_t *)page;

    if (SYSTEM_CALL(SYS_rt_sigprocmask, 0, NULL, word, sizeof *word))
        return false;
    *word = 0;
    return true;
}

bool file_open_up(struct mapped_file *file, size_t bytes)
{
    bytes = MINIMUM(bytes, file->mapped_bytes);
    if (bytes <= file->usable_bytes)
        return true;
    if (SYSTEM_CALL(SYS_mprotect, file->start + file->usable_bytes, bytes - file->usable_bytes,
                    PROT_READ | PROT_WRITE))
        return false;
    store_release(&file->usable_bytes, bytes);
    return true;
}

static size_t populate(char *start, size_t from, size_t to)
{
    if (!system_ignores_advice() &&
        !SYSTEM_CALL(SYS_madvise, start + from, to - from, ADVICE_POPULATE_WRITE))
        return to;
    while (from < to && touch_through_kernel(start + from))
        from += startup.page_bytes;
    return from;
}

void file_reserve(struct mapped_file *file, size_t bytes)
{
    size_t from = file->usable_bytes;

    if (file_lengthen(file, bytes))
        bytes = file->file_bytes;
    if (bytes <= from ||
        SYSTEM_CALL(SYS_mprotect, file->start + from, bytes - from, PROT_READ | PROT_WRITE))
        return;
    size_t reached = populate(file->start, from, bytes);
    if (reached < bytes)
        SYSTEM_CALL(SYS_mprotect, file->start + reached, bytes - reached, PROT_NONE);
    store_release(&file->usable_bytes, reached);
}

static bool move_pages(char *from, char *to, size_t bytes)
{
    return !bytes || SYSTEM_CALL(SYS_mremap, from, bytes, bytes, MREMAP_MAYMOVE | MREMAP_FIXED,
                                 to) == (long)to;
}

/* The usable part and the rest are two mappings to the kernel, which moves one at a time. */
bool file_replace(struct mapped_file *file, struct mapped_file *fresh)
{
    size_t usable = fresh->usable_bytes;

    if (!move_pages(fresh->start, file->start, usable)) {
        file_unmap_from(fresh, 0);
        file_remove(fresh);
        return false;
    }
    if (!move_pages(fresh->start + usable, file->start + usable, fresh->mapped_bytes - usable))
        file_unmap_from(fresh, usable);
    file_unmap_from(file, fresh->mapped_bytes);
    fresh->start = file->start;
    *file = *fresh;
    return true;
}

void file_leave_zeros(struct mapped_file *file)
{
    file_unmap_from(file, file->usable_bytes);
    system_map(file->start, file->usable_bytes, PROT_READ | PROT_WRITE,
               MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE | MAP_FIXED, -1, 0);
}

void file_unmap_from(struct mapped_file *file, size_t bytes)
{
    if (bytes < file->mapped_bytes &&
        !SYSTEM_CALL(SYS_munmap, file->start + bytes, file->mapped_bytes - bytes))
        file->mapped_bytes = bytes;
}
