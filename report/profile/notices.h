/* Sentences that say what a profile lost or could not see. */
#ifndef AUDITPROF_PROFILE_NOTICES_H
#define AUDITPROF_PROFILE_NOTICES_H

#include "profile/profile.h"

#define NOTICES_NO_ROOM                                                                      \
    "there was no room, as recordings leave half of their file system free; make some with " \
    "auditprof-report --remove-all, or set AUDITPROF_OUTPUT"

struct notices {
    char **items; /* not yet safe to print */
    size_t count, capacity;
};

/* A few short sentences. */
struct notices notices_of(const struct profile *profile);

/* The same for a format that cannot mark a count as short, with one more that lists those. */
struct notices notices_with_marks(const struct profile *profile);

/* A flag for each note: false where nothing was missed after all, as for a launched program that
   has a recording. To be freed. */
bool *notices_open_notes(const struct profile *profile);

/* Why calls may be missing, as a phrase. */
const char *notices_cause(const struct note *note);

void notices_free(struct notices *notices);

#endif
