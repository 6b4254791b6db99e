/* The recordings in a folder, and the runs that they make. */
#ifndef AUDITPROF_FILES_FOLDER_H
#define AUDITPROF_FILES_FOLDER_H

#include "files/listing.h"
#include "profile/profile.h"

/* Makes this user's place in shared memory if it is missing, and refuses one that is not private.
   `*path` is text to free. */
struct error *folder_make_private(char **path);

/* Lists the recordings, and groups them into runs by ancestry. Each subfolder whose name begins
   with FOLDER_LAUNCH_PREFIX is one run. A missing folder is empty. Close it after an error too. */
struct error *folder_open(struct folder *folder, const char *path);

/* The same for one recording or pack. */
void folder_open_file(struct folder *folder, const char *path);

/* The same for AUDITPROF_OUTPUT, or else for this user's place in shared memory. */
struct error *folder_open_default(struct folder *folder);

/* Adds one run's recordings, or with NO_INDEX all of them, as the profile's run `profile_run`. */
struct error *folder_read(const struct folder *folder, uint32_t run, struct profile *profile,
                          uint32_t profile_run);

/* Says that the folder holds no recording, and what to do. */
struct error *folder_missing_error(const struct folder *folder);

struct error *folder_remove_file(const struct folder *folder, const struct folder_file *file);

void folder_close(struct folder *folder);

#endif
