/* Whether a function's count covers every call that it should. */
#ifndef AUDITPROF_PROFILE_COVERAGE_H
#define AUDITPROF_PROFILE_COVERAGE_H

#include "profile/profile.h"

/* Whether the note says that some calls of the function `note->name` may have gone uncounted. That
   function need not have a row. */
bool coverage_note_is_gap(const struct profile *profile, const struct note *note);

/* Whether some calls of one of the profile's functions may have gone uncounted. */
bool coverage_may_be_short(const struct profile *profile, const struct function *function);

/* Whether a recording in version 1 would have counted the same calls of this function. It would not
   if any came by a route that only a patched entry sees. */
bool coverage_matches_version_1(const struct function *function);

#endif
