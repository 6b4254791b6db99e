/* A baseline from release 1.0, which saw only calls that went straight from one object to another.
   Those calls are judged, so that the others do not read as a regression. */
#ifndef AUDITPROF_GATE_VERSION_1_H
#define AUDITPROF_GATE_VERSION_1_H

#include "gate/verdict.h"

/* A flag for each site, to free: whether it is in `selected`, which may be NULL for all, and 1.0
   would have seen it. The sites must have been resolved. */
bool *version_1_select(const struct profile *profile, const bool *selected);

/* Says which functions have other calls too, and so need the baseline recorded again. */
void version_1_name_the_rest(struct verdict *verdict, const struct profile *profile,
                             const bool *selected, const bool *comparable);

#endif
