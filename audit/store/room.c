#include "store/room.h"

#include "base/startup.h"
#include "base/system.h"
#include "base/text.h"
#include "common/recording.h"
#include "store/folder.h"

#include <linux/limits.h>
#include <time.h>

enum { TMPFS = 0x01021994 };
#define BTRFS 0x9123683eU
#define BCACHEFS 0xca451a4eU

/* Many disks are more than half full of other things, so less is left free on a large one. */
enum { MOST_KEPT_DISK_BYTES = 256 << 20, MOST_KEPT_DISK_FILES = 4096 };

/* As the kernel fills it. */
struct file_system {
    unsigned long type, block_bytes, blocks, free_blocks, available_blocks, files, free_files;
    unsigned long rest[9];
};

static struct file_system known;
/* What may still be taken once the file system is out of sight, as after a chroot. */
static size_t unchecked_bytes = SIZE_MAX;

/* A process that has changed its user may still see a folder further up. */
static long look_further_up(struct file_system *found)
{
    static char path[PATH_MAX];
    struct text_builder builder = TEXT_BUILDER(path);
    long result = -ENOENT;

    text_add(&builder, folder_path());
    while (result && text_file_name(path) > path + 1) {
        path[text_file_name(path) - path - 1] = '\0';
        result = SYSTEM_CALL(SYS_statfs, path, found);
    }
    return result;
}

static bool look(void)
{
    struct file_system found = { 0 };
    long result = SYSTEM_CALL(SYS_statfs, folder_path(), &found) ? look_further_up(&found) : 0;

    if (result || (known.type && (found.type != known.type || found.blocks != known.blocks)))
        return false;
    known = found;
    return true;
}

static uint64_t kept_free(uint64_t total, uint64_t most_on_disk)
{
    return known.type == TMPFS ? total / 2 : MINIMUM(total / 2, most_on_disk);
}

static size_t room_bytes(bool is_essential)
{
    uint64_t free = (uint64_t)known.available_blocks * known.block_bytes;
    uint64_t kept = kept_free((uint64_t)known.blocks * known.block_bytes, MOST_KEPT_DISK_BYTES);

    if (!known.blocks) /* it has no limit */
        return SIZE_MAX;
    /* Even essentials leave a margin, for processes that look at the same moment, and for packs. */
    kept += is_essential ? kept / 64 : kept / 4;
    return free > kept ? MINIMUM(free - kept, SIZE_MAX) : 0;
}

size_t room_take(size_t bytes, bool is_essential)
{
    if (look()) {
        unchecked_bytes = room_bytes(true) / 8;
        return MINIMUM(bytes, room_bytes(is_essential)) & -startup.page_bytes;
    }
    bytes = MINIMUM(bytes, unchecked_bytes) & -startup.page_bytes;
    unchecked_bytes -= bytes;
    return bytes;
}

bool room_take_file(size_t bytes)
{
    return room_take(bytes, true) == bytes &&
           (!known.files || known.free_files > kept_free(known.files, MOST_KEPT_DISK_FILES));
}

bool room_is_copy_on_write(void)
{
    return (uint32_t)known.type == BTRFS || (uint32_t)known.type == BCACHEFS;
}

void room_mark_shortage(void)
{
    const char *path = folder_file_path(RECORDING_NO_ROOM_NAME);
    long fd = path ? SYSTEM_CALL(SYS_openat, AT_FDCWD, path,
                                 O_RDONLY | O_CREAT | O_NOFOLLOW | O_NONBLOCK | O_CLOEXEC, 0600)
                   : -ENOMEM;
    unsigned long times[2][2] = { 0 };

    if (fd < 0)
        return;
    /* The file system's own clock is coarse, and could put this before the run's start. */
    SYSTEM_CALL(SYS_clock_gettime, CLOCK_REALTIME, times[0]);
    memcpy(times[1], times[0], sizeof times[0]);
    SYSTEM_CALL(SYS_utimensat, fd, NULL, times, 0);
    SYSTEM_CALL(SYS_close, fd);
}
