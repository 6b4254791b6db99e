#include "sampler/recordings.h"

#include "base/clock.h"
#include "files/recording_end.h"

struct recordings recordings_open(const char *folder_path)
{
    struct recordings recordings = { 0 };
    if (folder_path)
        error_free(folder_open(&recordings.folder, folder_path));
    recordings.nexts = allocate(recordings.folder.files.count, sizeof *recordings.nexts);
    for (uint32_t i = 0; i < recordings.folder.files.count; i++) {
        struct index_key key = { .a = recordings.folder.files.items[i].header.process.pid };
        uint32_t first = index_map_intern(&recordings.firsts, key, i);
        recordings.nexts[i] = first == i ? NO_INDEX : recordings.nexts[first];
        if (first != i)
            recordings.nexts[first] = i;
    }
    return recordings;
}

void recordings_close(struct recordings *recordings)
{
    folder_close(&recordings->folder);
    index_map_free(&recordings->firsts);
    free(recordings->nexts);
}

const struct folder_file *recordings_find(const struct recordings *recordings,
                                          const struct image *image)
{
    for (uint32_t i = index_map_find(&recordings->firsts, (struct index_key){ .a = image->pid });
         i < recordings->folder.files.count; i = recordings->nexts[i]) {
        const struct folder_file *file = &recordings->folder.files.items[i];
        if (file->start_unix_ns >= image->start_unix_ns &&
            file->start_unix_ns <= image->end_unix_ns)
            return file;
    }
    return NULL;
}

void recordings_mark_exit(const struct recordings *recordings, const struct image *image)
{
    const struct folder_file *file = image->has_exited ? recordings_find(recordings, image) : NULL;
    if (!file || file->is_live)
        return;
    /* In this order, a delay between the readings can only make the end earlier. */
    uint64_t now_ns = clock_now_ns();
    uint64_t ago_ns = saturating_difference(clock_unix_ns(), image->end_unix_ns);
    recording_end_mark(&recordings->folder, file, saturating_difference(now_ns, ago_ns));
}
