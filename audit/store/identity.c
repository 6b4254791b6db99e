#include "store/identity.h"

#include "base/system.h"
#include "base/text.h"
#include "common/process_stat.h"

#include <time.h>

static uintptr_t earliest_birth; /* of a child */

static struct process_stat read_status(const char *path)
{
    char text[PROCESS_STAT_BYTES];

    system_read_file(path, text, sizeof text);
    return process_stat_parse(text);
}

uint32_t identity_thread_count(void)
{
    return read_status("/proc/self/stat").threads;
}

static uint32_t inode_of(const char *path)
{
    struct file_status status;

    system_status(path, 0, &status);
    return status.inode;
}

static struct process_stat read_status_of(uint32_t pid)
{
    char path[32];
    struct text_builder builder = TEXT_BUILDER(path);

    text_add(&builder, "/proc/");
    text_add_number(&builder, pid);
    text_add(&builder, "/stat");
    return read_status(path);
}

/* /proc may be that of an outer namespace, and number processes otherwise. Then the parent is
   still named rightly, and the rest match no recording. */
static void find_ancestors(struct rec_header *header, uint32_t parent, uint32_t parent_in_proc)
{
    for (int i = 0; parent && i < RECORDING_ANCESTORS; i++) {
        struct process_stat status = read_status_of(parent_in_proc);
        header->ancestors[i] = (struct rec_process_id){
            .birth = status.birth, .pid = parent, .pid_namespace = header->process.pid_namespace
        };
        parent = parent_in_proc = status.parent;
    }
}

/* In the unit of a birth. */
static uint64_t time_since_boot(void)
{
    enum { NS_PER_UNIT = 10000000 };

    return system_time_ns(CLOCK_BOOTTIME) / NS_PER_UNIT;
}

void identity_expect_fork(void)
{
    if (!system_ignores_advice())
        store_relaxed(&earliest_birth, (uintptr_t)time_since_boot());
}

/* A look at /proc is a tenth of all that a forked child costs. It needs none if the time has not
   moved since before the fork. */
static struct process_stat own_status(const struct rec_header *parent)
{
    uint64_t now = parent && parent->process.birth ? time_since_boot() : 0;

    return now && (uintptr_t)now == earliest_birth ? (struct process_stat){ .birth = now }
                                                   : read_status("/proc/self/stat");
}

void identity_fill(struct rec_header *header, const struct rec_header *parent)
{
    struct process_stat own = own_status(parent);
    uint32_t parent_pid = SYSTEM_CALL(SYS_getppid); /* 0 if it is in another namespace */

    header->process.birth = own.birth;
    header->process.pid_namespace = parent && parent_pid == parent->process.pid
                                        ? parent->process.pid_namespace
                                        : inode_of("/proc/self/ns/pid");
    header->time_namespace = parent ? parent->time_namespace : inode_of("/proc/self/ns/time");
    if (!parent) {
        find_ancestors(header, parent_pid, own.parent);
        return;
    }
    header->ancestors[0] = parent->process;
    memcpy(header->ancestors + 1, parent->ancestors,
           (RECORDING_ANCESTORS - 1) * sizeof *parent->ancestors);
}
