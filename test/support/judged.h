/* What the tests and fuzz targets of the gate share. */
#ifndef AUDITPROF_TEST_JUDGED_H
#define AUDITPROF_TEST_JUDGED_H

#include "gate/tallies.h"

extern const struct demangler judged_demangler;

/* A small profile to judge, which is never freed. */
const struct tallies *judged_tallies(void);

/* Blames callers, writes the verdict in every format to nowhere, and frees it. */
void judged_finish(struct verdict *verdict, const struct tallies *baseline);

#endif
