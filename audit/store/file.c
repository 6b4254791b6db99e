#include "store/file.h"

#include "base/heap.h"
#include "base/startup.h"
#include "base/system.h"
#include "base/text.h"
#include "common/recording.h"
#include "store/folder.h"

#include <sys/resource.h>
#include <time.h>

enum { ADVICE_POPULATE_WRITE = 23, NAME_BYTES = 48 };

static char *new_path(void)
{
    size_t capacity = text_length(folder_path()) + NAME_BYTES;
    struct text_builder builder = { .start = heap_allocate(capacity), .capacity = capacity };

    if (!builder.start)
        return NULL;
    TEXT_ADD_ALL(&builder, folder_path(), "/");
    text_add_number(&builder, SYSTEM_CALL(SYS_getpid));
    text_add(&builder, "-");
    text_add_number(&builder, system_time_ns(CLOCK_REALTIME));
    text_add(&builder, RECORDING_SUFFIX);
    return builder.start;
}

long file_create(struct mapped_file *file, size_t mapped_bytes, size_t first_bytes)
{
    *file = (struct mapped_file){ .mapped_bytes = mapped_bytes, .path = new_path() };
    if (!file->path)
        return -ENOMEM;
    long fd = SYSTEM_CALL(SYS_openat, AT_FDCWD, file->path,
                          O_RDWR | O_CREAT | O_EXCL | O_NOFOLLOW | O_CLOEXEC, 0600);
    if (fd < 0)
        return fd;
    /* Whatever the umask is, the owner must be able to lengthen and read it. */
    SYSTEM_CALL(SYS_fchmod, fd, 0600);
    file->start = system_map(NULL, mapped_bytes, PROT_NONE, MAP_SHARED, (int)fd, 0);
    SYSTEM_CALL(SYS_close, fd);

    long result = file->start ? file_lengthen(file, first_bytes) : -ENODEV;
    if (!result)
        file_reserve(file, first_bytes);
    if (!result && file->usable_bytes < first_bytes)
        result = -ENOSPC;
    if (result && file->start)
        file_unmap_from(file, 0);
    if (result)
        file_remove(file);
    return result;
}

void file_remove(const struct mapped_file *file)
{
    SYSTEM_CALL(SYS_unlinkat, AT_FDCWD, file->path, 0);
}

static long set_length(struct mapped_file *file, size_t bytes)
{
    struct file_status status;
    long result = system_status(file->path, AT_SYMLINK_NOFOLLOW, &status);

    if (result)
        return result;
    if ((status.mode & S_IFMT) != S_IFREG || (file->inode && status.inode != file->inode))
        return -ENOENT;
    file->inode = status.inode;
    /* A forked child that shares the file may have lengthened it already. */
    if (status.bytes < bytes && (result = SYSTEM_CALL(SYS_truncate, file->path, bytes)))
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
