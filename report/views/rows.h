/* The table of calls, as a query shapes it. */
#ifndef AUDITPROF_VIEWS_ROWS_H
#define AUDITPROF_VIEWS_ROWS_H

#include "formats/table.h"
#include "query/query.h"

/* --by, or else BY_FUNCTION. */
unsigned rows_keys(const struct query *query);

/* Adds a footnote on why a table has no rows: the filters, or `otherwise`. */
void rows_explain_none(const struct filters *filters, const struct profile *profile,
                       const char *otherwise, struct table *table);

/* An error if all of the profile was recorded before `what` was, so that none could be seen. */
struct error *rows_require_version_2(const struct profile *profile, const char *what);

/* An error if --by asks for paths, and the profile has none. */
struct error *rows_require_paths(const struct query *query, const struct profile *profile);

/* Fills an empty table with the rows that --by and the filters ask for, and its headings. With
   `cpu`, which may be NULL, they come in that processor profile's order. */
void rows_fill(const struct query *query, const struct profile *profile, const struct profile *cpu,
               struct table *table);

/* An error if that table would have no column for --sort. */
struct error *rows_check_sort(const struct query *query);

#endif
