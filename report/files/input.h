/* From paths to a profile. */
#ifndef AUDITPROF_FILES_INPUT_H
#define AUDITPROF_FILES_INPUT_H

#include "base/error.h"
#include "profile/profile.h"

/* Adds a folder of recordings or a single recording as run `first_run`, or a saved profile's runs
   from there on: 0 merges, runs.count appends. After an error the profile can only be freed. */
struct error *input_read(struct profile *profile, const char *path, uint32_t first_run);

/* Whether input_read knows the kind of this file or folder, be it damaged or not. */
bool input_is_profile(const char *path);

#endif
