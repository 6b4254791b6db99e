/* The calls in progress. */
#ifndef AUDITPROF_VIEWS_NOW_H
#define AUDITPROF_VIEWS_NOW_H

#include "formats/table.h"
#include "query/query.h"

/* Fills an empty table, thread by thread: first those that are not idle, and the longest first.
   Each thread's innermost call leads. Needs resolved sites. */
void now_fill(struct table *table, const struct profile *profile, const struct filters *filters,
              bool innermost_only);

#endif
