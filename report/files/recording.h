/* One process image's recording, from bytes to a profile. */
#ifndef AUDITPROF_FILES_RECORDING_H
#define AUDITPROF_FILES_RECORDING_H

#include "base/error.h"
#include "files/recording_parser.h"

/* Whether the first bytes of a file are those of a recording that was never set up. */
bool recording_is_unready(const void *bytes, size_t size);

/* Checks the magic, the version and the length. `header` is the start of the file, then zeros. The
   fields that its version lacks are cleared. */
struct error *recording_check(struct rec_header *header, uint64_t file_bytes);

/* Adds the recording to the profile's run `run`; the caller adds the run itself. After an error the
   profile can only be freed. */
struct error *recording_parse(struct recording *recording, struct profile *profile, uint32_t run);

/* The same for a file, which may grow, change or shrink meanwhile. Set only `follows_exec`. */
struct error *recording_read_file(int descriptor, struct recording *recording,
                                  struct profile *profile, uint32_t run);

#endif
