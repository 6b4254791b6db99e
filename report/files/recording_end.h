/* A process that is killed cannot record when. The launcher can, so that the call which it was
   stuck in shows with its time. */
#ifndef AUDITPROF_FILES_RECORDING_END_H
#define AUDITPROF_FILES_RECORDING_END_H

#include "files/folder.h"

/* Notes in a dead process's recording that it lived until then, unless it exited. If that fails,
   the recording stays valid and ends at its last event. */
void recording_end_mark(const struct folder *folder, const struct folder_file *file,
                        uint64_t monotonic_ns);
/* The same for the last recording that the process made in the folder. */
void recording_end_mark_last(const char *folder_path, uint32_t pid, uint64_t monotonic_ns);

#endif
