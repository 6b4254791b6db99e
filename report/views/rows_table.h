/* The table of the default view. */
#ifndef AUDITPROF_VIEWS_ROWS_TABLE_H
#define AUDITPROF_VIEWS_ROWS_TABLE_H

#include "formats/table.h"
#include "profile/rows.h"
#include "profile/summary.h"

#define ROWS_TABLE_ESTIMATE_NOTE \
    "~ marks an estimate: every call was counted, but not all were timed."

void rows_table_add_columns(struct table *table, unsigned keys);

/* Fills an empty table with one row for each of `rows`, in order, which `keys` grouped. */
void rows_table_fill(struct table *table, const struct profile *profile, const struct rows *rows,
                     unsigned keys);

/* Adds the lines that say what ran, for how long, and how exactly it was measured. */
void rows_table_add_headings(struct table *table, const struct profile *profile);

/* The first of those lines, and the last ones. */
void rows_table_add_what_ran(struct table *table, const struct profile *profile);
void rows_table_add_settings(struct table *table, const struct profile *profile);

/* Adds a line with the sum of the calls that filters chose. */
void rows_table_add_kept(struct table *table, const struct profile *profile, const bool *selected);

#endif
