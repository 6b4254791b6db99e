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

static bool is_running(const struct rec_process_id *process)
{
    enum { BIRTH_AFTER_NAME = 20 };
    FILE *file = open_process_file(process->pid, "stat");
    if (!file)
        return false;
    char text[1024];
    text[fread(text, 1, sizeof text - 1, file)] = '\0';
    fclose(file);
    const char *name_end = strrchr(text, ')');
    return name_end && strncmp(name_end, ") Z", 3) != 0 &&
           (!process->birth || field_number(name_end, BIRTH_AFTER_NAME) == process->birth);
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
