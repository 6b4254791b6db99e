/* Whether profiles are fit to be judged. Each function adds refusals and caveats. */
#ifndef AUDITPROF_GATE_FITNESS_H
#define AUDITPROF_GATE_FITNESS_H

#include "gate/tallies.h"

/* That every run succeeded, made calls and lost none. `whose` is such as "the baseline". */
void fitness_check(struct verdict *verdict, const struct tallies *tallies, const char *whose);

/* That both were recorded in the same way. */
void fitness_check_alike(struct verdict *verdict, const struct tallies *before,
                         const struct tallies *after, bool from_table);

/* That no child went unprofiled, unless `has_from` or the recording's filter chose the programs. */
void fitness_check_children(struct verdict *verdict, const struct profile *profile, bool has_from);

/* Whether the recording's own filters could have left out calls. */
bool fitness_is_filtered(const struct profile *profile);

/* Whether calls were timed at all, and whether some lost their times to a lack of room. */
bool fitness_has_times(const struct tallies *tallies);
bool fitness_lost_times(const struct tallies *tallies);

/* Whether any process was recorded by release 1.0, which saw fewer calls and cost more. */
bool fitness_is_version_1(const struct profile *profile);

/* Whether it never set out to count other calls, so that nearly any count may be short. */
bool fitness_sees_only_plt(const struct profile *profile);

/* Why the two sides' times cannot be compared, as a phrase; NULL if they can. */
const char *fitness_why_times_differ(const struct tallies *before, const struct tallies *after,
                                     bool from_table);

#endif
