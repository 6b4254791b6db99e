/* A process that is killed cannot record when. Whoever killed it can, so that the call which it was
   stuck in shows with its time. */
#ifndef AUDITPROF_FILES_RECORDING_END_H
#define AUDITPROF_FILES_RECORDING_END_H

#include <stdint.h>

/* Notes in the last recording that the dead process made in the folder that it lived until then. If
   that fails, the recording stays valid and ends at its last event. */
void recording_end_mark(const char *folder_path, uint32_t pid, uint64_t monotonic_ns);

#endif
