/* The Callgrind profile format, for KCachegrind and callgrind_annotate. */
#ifndef AUDITPROF_FORMATS_CALLGRIND_H
#define AUDITPROF_FORMATS_CALLGRIND_H

#include "profile/profile.h"

#include <stdio.h>

/* Needs resolved sites. `selected` has a flag for each site. */
void callgrind_write(FILE *stream, const struct profile *profile, const bool *selected);

#endif
