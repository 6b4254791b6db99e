/* Matches the sampled processes with their recordings. */
#ifndef AUDITPROF_SAMPLER_RECORDINGS_H
#define AUDITPROF_SAMPLER_RECORDINGS_H

#include "files/folder.h"
#include "sampler/tasks.h"

struct recordings {
    struct folder folder;
    struct index_map firsts; /* by pid */
    uint32_t *nexts;         /* with the same pid */
};

/* Empty for NULL, or on an error, which whoever reads the recordings will meet too. */
struct recordings recordings_open(const char *folder_path);
void recordings_close(struct recordings *recordings);

/* NULL if it has none. */
const struct folder_file *recordings_find(const struct recordings *recordings,
                                          const struct image *image);

/* If the process has ended without saying so, as when it was killed, notes when. */
void recordings_mark_exit(const struct recordings *recordings, const struct image *image);

#endif
