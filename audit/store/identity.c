#include "store/identity.h"

#include "base/system.h"
#include "base/text.h"
#include "common/process_stat.h"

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

/* Returns the parent's ID as /proc knows it, or 0. */
static uint32_t read_ancestor(uint32_t pid, struct rec_process_id *id)
{
    char path[32];
    struct text_builder builder = TEXT_BUILDER(path);

    text_add(&builder, "/proc/");
    text_add_number(&builder, pid);
    text_add(&builder, "/stat");
    struct process_stat status = read_status(path);
    *id = (struct rec_process_id){ .birth = status.birth, .pid = pid };
    return status.parent;
}

void identity_fill(struct rec_header *header, const struct rec_header *parent)
{
    header->process.pid = SYSTEM_CALL(SYS_getpid);
    header->process.birth = read_status("/proc/self/stat").birth;
    if (parent) {
        header->ancestors[0] = parent->process;
        memcpy(header->ancestors + 1, parent->ancestors,
               (RECORDING_ANCESTORS - 1) * sizeof *parent->ancestors);
        return;
    }
    uint32_t pid = SYSTEM_CALL(SYS_getppid);
    for (int i = 0; pid && i < RECORDING_ANCESTORS; i++)
        pid = read_ancestor(pid, &header->ancestors[i]);
}
