#include "files/recording_end.h"

#include "files/liveness.h"

#include <sys/stat.h>
#include <unistd.h>

/* 0 if the header cannot tell. */
static uint64_t ticks_at(const struct rec_header *header, uint64_t monotonic_ns)
{
    const struct rec_clock_pair *from = &header->rate_from;
    const struct rec_clock_pair *to = &header->rate_to[header->rate_index & 1];
    if (to->monotonic_ns <= from->monotonic_ns || monotonic_ns <= to->monotonic_ns)
        return 0;
    double spans =
        (double)(monotonic_ns - to->monotonic_ns) / (double)(to->monotonic_ns - from->monotonic_ns);
    return to->ticks + saturating_round(spans * (double)(to->ticks - from->ticks));
}

/* A recording is read-only, for the sake of its program, which is now dead. */
static void write_end(const struct folder *folder, const struct folder_file *file, uint64_t ticks)
{
    char *path = folder_path_of(folder, file->name);
    chmod(path, S_IRUSR | S_IWUSR);
    int fd = open(path, O_WRONLY | O_CLOEXEC | O_NOFOLLOW | O_NONBLOCK);
    if (fd >= 0) {
        ssize_t written = pwrite(fd, &ticks, sizeof ticks, offsetof(struct rec_header, end_ticks));
        (void)written;
        close(fd);
    }
    free(path);
}

void recording_end_mark(const struct folder *folder, const struct folder_file *file,
                        uint64_t monotonic_ns)
{
    const struct rec_header *header = &file->header;
    if (file->pack_offset || header->flags & REC_EXITED)
        return;
    uint64_t ticks = ticks_at(header, liveness_process_clock(header, monotonic_ns));
    if (ticks > header->end_ticks)
        write_end(folder, file, ticks);
}

void recording_end_mark_last(const char *folder_path, uint32_t pid, uint64_t monotonic_ns)
{
    struct folder folder;
    const struct folder_file *last = NULL;
    error_free(folder_open(&folder, folder_path));
    ARRAY_EACH (file, folder.files)
        if (file->header.process.pid == pid)
            last = file;
    if (last)
        recording_end_mark(&folder, last, monotonic_ns);
    folder_close(&folder);
}
