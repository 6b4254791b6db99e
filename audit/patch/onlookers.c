#include "patch/onlookers.h"

#include "base/clock.h"
#include "base/system.h"
#include "base/text.h"

#include <dirent.h>

/* No debugger attaches this quickly, but a program may look up fifty functions. */
enum { ATTACHING_US = 1000 };

static enum { UNKNOWN, NO, YES } are_asleep;
/* Here, because dlopen may be called on a small stack. */
static char text[2048];

/* What follows a field's name in a process's or thread's status, or "". */
static const char *status_field(const char *folder, const char *id, const char *field)
{
    char path[64];

    TEXT_ADD_ALL(&TEXT_BUILDER(path), folder, id, "/status");
    if (system_read_file(path, text, sizeof text) <= 0)
        return "";
    for (const char *at = text; *at; at++)
        if ((at == text || at[-1] == '\n') && text_after(at, field))
            return text_after(at, field);
    return "";
}

static bool look_at_threads(void)
{
    static _Alignas(struct dirent64) char entries[4096];
    long fd = SYSTEM_CALL(SYS_openat, AT_FDCWD, "/proc/self/task", O_RDONLY | O_CLOEXEC), bytes;
    unsigned awake = 0; /* this thread is */

    while (awake <= 1 && (bytes = SYSTEM_CALL(SYS_getdents64, fd, entries, sizeof entries)) > 0) {
        for (const struct dirent64 *entry = (void *)entries; (char *)entry < entries + bytes;
             entry = (const void *)((const char *)entry + entry->d_reclen))
            awake += entry->d_name[0] != '.' &&
                     *status_field("/proc/self/task/", entry->d_name, "State:\t") != 'S';
    }
    SYSTEM_CALL(SYS_close, fd);
    return fd >= 0 && awake <= 1;
}

/* As any folder has, this one has two links and one for each folder in it. */
static bool is_only_thread(void)
{
    struct file_status status;

    return !system_status("/proc/self/task", 0, &status) && status.links == 3;
}

bool onlookers_threads_are_asleep(void)
{
    if (are_asleep == UNKNOWN)
        are_asleep = is_only_thread() || look_at_threads() ? YES : NO;
    return are_asleep == YES;
}

/* strace is a tracer too, but sets no breakpoint. */
static bool look_for_debugger(void)
{
    const char *field = status_field("/proc/", "self", "TracerPid:\t");
    uint64_t tracer = text_take_number(&field);
    char id[24];

    text_add_number(&TEXT_BUILDER(id), tracer);
    return tracer && !text_after(status_field("/proc/", id, "Name:\t"), "strace\n");
}

bool onlookers_include_debugger(void)
{
    static uint64_t looked_ticks;
    static bool is_debugged;

    if (clock_after() - looked_ticks >= (uint64_t)clock_us(ATTACHING_US)) {
        is_debugged = look_for_debugger();
        looked_ticks = clock_after();
    }
    return is_debugged;
}

void onlookers_forget(void)
{
    are_asleep = UNKNOWN;
}
