/* What waited, and for which locks. */
#ifndef AUDITPROF_VIEWS_WAITS_H
#define AUDITPROF_VIEWS_WAITS_H

#include "profile/rows.h"

/* The rows that waited. First come those that held work up for a part of the run worth telling, the
   longest first. Idle waits, parked threads and slight waits follow. */
struct rows waits_rows(const struct profile *profile, unsigned keys, const bool *selected);

#endif
