/* Saved profiles; docs/saved-format.md describes the file. */
#ifndef AUDITPROF_FILES_SAVED_H
#define AUDITPROF_FILES_SAVED_H

#include "base/error.h"
#include "profile/profile.h"

#include <stdio.h>

#define SAVED_MAGIC "AUDPROF\n"

/* Replaces the file whole or not at all. Sites are saved as far as they are resolved. */
struct error *saved_write(const struct profile *profile, const char *path);
struct error *saved_write_stream(const struct profile *profile, FILE *stream);

/* These add the file's runs from `first_run` on. After an error the profile can only be freed. */
struct error *saved_read(struct profile *profile, int descriptor, uint32_t first_run);
struct error *saved_parse(struct profile *profile, const void *bytes, size_t size,
                          uint32_t first_run);

/* The same for the content alone, once it is inflated. */
struct error *saved_parse_content(struct profile *profile, const uint8_t *bytes, size_t size,
                                  uint32_t version, uint32_t first_run);

#endif
