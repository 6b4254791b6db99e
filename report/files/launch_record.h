/* What the launcher learns of a run from the kernel: its times, its memory and its samples. It is a
   profile of one run with no calls, and lies beside the recordings, as a saved profile, when their
   folder is kept. */
#ifndef AUDITPROF_FILES_LAUNCH_RECORD_H
#define AUDITPROF_FILES_LAUNCH_RECORD_H

#include "base/error.h"
#include "profile/profile.h"

/* Adds it to a run whose recordings the profile has. */
void launch_record_add(struct profile *profile, uint32_t run, const struct profile *record);

struct error *launch_record_write(const struct profile *record, const char *folder);

/* As launch_record_add, for the record in a folder. A folder with none adds nothing. */
struct error *launch_record_read(struct profile *profile, uint32_t run, const char *folder);

void launch_record_remove_if_alone(const char *folder);

#endif
