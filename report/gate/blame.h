/* Which line is responsible for a failure. */
#ifndef AUDITPROF_GATE_BLAME_H
#define AUDITPROF_GATE_BLAME_H

#include "gate/tallies.h"
#include "query/names.h"

/* Gives each failing finding of one check the caller whose share grew most or, with nothing to
   compare with, is largest. Where that is the C or C++ runtime, or a wrapper such as xmalloc, and
   the profiles or the binaries say who called it, that caller is blamed. Otherwise `may_be_wrapper`
   is set. `before` may be NULL. Both profiles' sites must have been resolved. */
void blame_callers(struct verdict *verdict, enum check check, const struct tallies *before,
                   const struct tallies *after, struct names *binaries);

/* Settles `may_be_wrapper` by other profiles of the same programs: ones that count the wrappers, or
   processor profiles. */
void blame_past_wrappers(struct verdict *verdict, enum check check, const struct tallies *before,
                         const struct tallies *after);

#endif
