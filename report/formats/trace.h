/* The slow calls as Chrome's trace events, which Perfetto reads. */
#ifndef AUDITPROF_FORMATS_TRACE_H
#define AUDITPROF_FORMATS_TRACE_H

#include "profile/profile.h"

#include <stdio.h>

/* Needs resolved sites. `selected` has a flag for each site. */
void trace_write(FILE *stream, const struct profile *profile, const bool *selected);

#endif
