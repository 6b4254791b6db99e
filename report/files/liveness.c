#include "files/liveness.h"

#include "base/memory.h"

#include <stdio.h>
#include <string.h>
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

static bool is_running(const struct rec_process_id *process)
{
    struct process_stat stat = liveness_of_process(process->pid);
    return stat.state && stat.state != 'Z' && (!process->birth || stat.birth == process->birth);
}

bool liveness_of_recording(const struct rec_header *header, uint64_t inode)
{
    enum { INODE_FIELD = 4 };
    if ((header->flags & REC_EXITED) || !is_running(&header->process))
        return false;
    /* A process that changed its user hides its mappings. */
    FILE *maps = open_process_file(header->process.pid, "maps");
    if (!maps)
        return header->process.birth != 0;
    char *line = NULL;
    size_t capacity;
    bool mapped = false;
    while (!mapped && getline(&line, &capacity, maps) > 0)
        mapped = field_number(line, INODE_FIELD) == inode;
    free(line);
    fclose(maps);
    return mapped;
}

bool liveness_of_thread(uint32_t pid, uint32_t tid)
{
    char path[64];
    snprintf(path, sizeof path, "/proc/%u/task/%u", pid, tid);
    return access(path, F_OK) == 0;
}
