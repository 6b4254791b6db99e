/* A baseline that saw some functions only where another object called them directly: one from
   release 1.0, or one recorded without a budget that names them. Those calls are judged, so that
   the others do not read as a regression. */
#ifndef AUDITPROF_GATE_ROUTES_H
#define AUDITPROF_GATE_ROUTES_H

#include "gate/budget.h"

/* A flag for each of the profile's functions, to free: whether it was counted on routes that the
   baseline did not watch. NULL if none was. `budget` may be NULL. */
bool *routes_widened(const struct tallies *baseline, const struct profile *profile,
                     const struct budget *budget);

/* A flag for each site, to free: whether it is in `selected`, which may be NULL for all, and the
   baseline would have seen it. The sites must have been resolved. */
bool *routes_select(const struct profile *profile, const bool *widened, const bool *selected);

/* Says which functions have other calls too, and so need the baseline recorded again. */
void routes_name_the_rest(struct verdict *verdict, const struct profile *profile,
                          const bool *selected, const bool *comparable, bool is_version_1);

#endif
