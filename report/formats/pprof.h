/* pprof's profile format: a protocol buffer, compressed with gzip. */
#ifndef AUDITPROF_FORMATS_PPROF_H
#define AUDITPROF_FORMATS_PPROF_H

#include "profile/profile.h"

#include <stdio.h>

/* Needs resolved sites. `selected` has a flag for each site. */
void pprof_write(FILE *stream, const struct profile *profile, const bool *selected);

#endif
