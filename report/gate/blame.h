/* Which caller is responsible for a failure. */
#ifndef AUDITPROF_GATE_BLAME_H
#define AUDITPROF_GATE_BLAME_H

#include "gate/tallies.h"

/* Gives each failing finding from the first on the caller whose share grew most or, with nothing to
   compare with, is largest. `before` may be NULL. Both profiles' sites must have been resolved. */
void blame_callers(struct verdict *verdict, size_t first_finding, const struct tallies *before,
                   const struct tallies *after);

#endif
