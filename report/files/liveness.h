/* Whether a recording is still being written: from its lock, which any pid namespace can see, and
   from /proc on a file system that keeps none. */
#ifndef AUDITPROF_FILES_LIVENESS_H
#define AUDITPROF_FILES_LIVENESS_H

#include "common/process_stat.h"
#include "common/recording.h"

#include <stdbool.h>

/* Whether any process may still write to the open file. False after an exec, and for a copy. */
bool liveness_of_file(const struct rec_header *header, int descriptor);
/* Whether that is the recording's own process, and it has not reached its exit. */
bool liveness_of_recording(const struct rec_header *header, int descriptor);

/* Turns a recent monotonic time into that of a process which may be in another time namespace. */
uint64_t liveness_process_clock(const struct rec_header *header, uint64_t monotonic_ns);

/* The most memory that a live recording's process has held, less the recording; 0 if unknown. */
uint64_t liveness_peak_bytes(const struct rec_header *header);

/* All zeros if /proc does not say. */
struct process_stat liveness_of_process(uint32_t pid);

/* Tells whether a thread of a live recording is alive. */
typedef bool liveness_test(uint32_t pid, uint32_t tid);
liveness_test *liveness_of_threads(const struct rec_header *header);

#endif
