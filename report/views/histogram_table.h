/* The distribution of functions' call durations. */
#ifndef AUDITPROF_VIEWS_HISTOGRAM_TABLE_H
#define AUDITPROF_VIEWS_HISTOGRAM_TABLE_H

#include "formats/table.h"
#include "profile/rows.h"

/* Fills a table that has no columns yet with ranges of durations for each row, which must stand for
   a function and have timed calls. */
void histogram_table_fill(struct table *table, const struct profile *profile,
                          const struct rows *rows);

/* A bar that is `fraction`, from 0 to 1, of the longest. */
struct cell histogram_bar(double fraction);

void histogram_note_left_out(struct table *table, size_t function_count);

#endif
