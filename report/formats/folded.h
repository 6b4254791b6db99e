/* Folded stacks, as flamegraph.pl and speedscope read them. */
#ifndef AUDITPROF_FORMATS_FOLDED_H
#define AUDITPROF_FORMATS_FOLDED_H

#include "profile/profile.h"

#include <stdio.h>

enum folded_weight { FOLDED_SELF_NS, FOLDED_CALLS, FOLDED_BYTES };

/* Needs resolved sites. `selected` has a flag for each site. */
void folded_write(FILE *stream, const struct profile *profile, const bool *selected,
                  enum folded_weight weight);

#endif
