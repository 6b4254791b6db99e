/* Whether a recording is still being written, from /proc. */
#ifndef AUDITPROF_FILES_LIVENESS_H
#define AUDITPROF_FILES_LIVENESS_H

#include "common/process_stat.h"
#include "common/recording.h"

#include <stdbool.h>

/* False after an exec, and for a copy of the file. */
bool liveness_of_recording(const struct rec_header *header, uint64_t inode);

/* All zeros if /proc does not say. */
struct process_stat liveness_of_process(uint32_t pid);

bool liveness_of_thread(uint32_t pid, uint32_t tid);

#endif
