/* The table of the live view: the usual rows with their rates, and names last as in top. */
#ifndef AUDITPROF_VIEWS_LIVE_RATE_TABLE_H
#define AUDITPROF_VIEWS_LIVE_RATE_TABLE_H

#include "formats/table.h"

/* Fills an empty table from `rows`, a table of the default view that covers `span_ns` and must
   outlive it. It keeps the rows with a name that contains `filter`, a glob in any letter case, or
   that is in the group which `filter` names. Every column has a title. */
void rate_table_fill(struct table *table, const struct table *rows, uint64_t span_ns,
                     const char *filter);

#endif
