#include "files/liveness.h"

#include "base/clock.h"
#include "base/memory.h"
#include "base/saturating.h"

#include <dirent.h>
#include <errno.h>
#include <limits.h>
#include <stdio.h>
#include <string.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

static FILE *open_process_file(uint32_t pid, const char *name)
{
    char path[64];
    snprintf(path, sizeof path, "/proc/%u/%s", pid, name);
    return fopen(path, "re");
}

/* The number in a field, counted from 0, of text that spaces divide. */
static uint64_t field_number(const char *text, int field)
{
    for (; field > 0 && text; field--)
        text = strchr(text + 1, ' ');
    return text ? strtoull(text, NULL, 10) : 0;
}

struct process_stat liveness_of_process(uint32_t pid)
{
    char text[PROCESS_STAT_BYTES] = "";
    FILE *file = open_process_file(pid, "stat");
    if (file) {
        text[fread(text, 1, sizeof text - 1, file)] = '\0';
        fclose(file);
    }
    return process_stat_parse(text);
}

static uint32_t namespace_of(const char *process, const char *kind)
{
    char path[sizeof "/proc//ns/time" + NAME_MAX];
    struct stat status;
    snprintf(path, sizeof path, "/proc/%s/ns/%s", process, kind);
    return stat(path, &status) == 0 ? status.st_ino : 0;
}

/* Whether /proc here numbers the process as it numbers itself. */
static bool shares_namespace(const struct rec_process_id *process)
{
    return !process->pid_namespace || process->pid_namespace == namespace_of("self", "pid");
}

uint64_t liveness_peak_bytes(const struct rec_header *header)
{
    FILE *status = shares_namespace(&header->process)
                       ? open_process_file(header->process.pid, "status")
                       : NULL;
    uint64_t kilobytes = 0;
    for (char line[128]; status && !kilobytes && fgets(line, sizeof line, status);)
        if (strncmp(line, "VmHWM:", strlen("VmHWM:")) == 0)
            kilobytes = strtoull(strchr(line, ':') + 1, NULL, 10);
    if (status)
        fclose(status);
    return saturating_difference(kilobytes << 10, header->used_bytes);
}

static bool is_running(uint32_t pid, uint64_t birth)
{
    struct process_stat stat = liveness_of_process(pid);
    /* A main thread that has ended shows as a zombie while the others run. */
    return stat.state && (stat.state != 'Z' || stat.threads > 1) && (!birth || stat.birth == birth);
}

static bool has_mapped(uint32_t pid, const struct rec_process_id *process, uint64_t inode)
{
    enum { INODE_FIELD = 4 };
    if (!is_running(pid, process->birth))
        return false;
    /* A process that changed its user hides its mappings. */
    FILE *maps = open_process_file(pid, "maps");
    if (!maps)
        return process->birth != 0;
    char *line = NULL;
    size_t capacity;
    bool mapped = false;
    while (!mapped && getline(&line, &capacity, maps) > 0)
        mapped = field_number(line, INODE_FIELD) == inode;
    free(line);
    fclose(maps);
    return mapped;
}

static bool is_mapped_by(const struct rec_process_id *process, uint64_t inode)
{
    if (shares_namespace(process))
        return has_mapped(process->pid, process, inode);
    DIR *all = opendir("/proc");
    bool mapped = false;
    for (struct dirent *entry; all && !mapped && (entry = readdir(all));)
        mapped = namespace_of(entry->d_name, "pid") == process->pid_namespace &&
                 has_mapped(strtoul(entry->d_name, NULL, 10), process, inode);
    if (all)
        closedir(all);
    return mapped;
}

bool liveness_of_file(const struct rec_header *header, int descriptor)
{
    struct stat status;
    if (!header->is_locked)
        return !(header->flags & REC_EXITED) && fstat(descriptor, &status) == 0 &&
               is_mapped_by(&header->process, status.st_ino);
    return flock(descriptor, LOCK_SH | LOCK_NB) != 0 && errno == EWOULDBLOCK;
}

/* The lock may be a forked child's by now. */
bool liveness_of_recording(const struct rec_header *header, int descriptor)
{
    return !(header->flags & REC_EXITED) && liveness_of_file(header, descriptor) &&
           (!shares_namespace(&header->process) || is_running(header->process.pid, 0));
}

uint64_t liveness_process_clock(const struct rec_header *header, uint64_t monotonic_ns)
{
    if (!header->unix_offset_ns || header->time_namespace == namespace_of("self", "time"))
        return monotonic_ns;
    return monotonic_ns + (clock_unix_ns() - clock_now_ns()) - header->unix_offset_ns;
}

static bool is_main_thread(uint32_t pid, uint32_t tid)
{
    return pid == tid;
}

static bool is_listed_thread(uint32_t pid, uint32_t tid)
{
    char path[64];
    snprintf(path, sizeof path, "/proc/%u/task/%u", pid, tid);
    return access(path, F_OK) == 0;
}

liveness_test *liveness_of_threads(const struct rec_header *header)
{
    return shares_namespace(&header->process) ? is_listed_thread : is_main_thread;
}
