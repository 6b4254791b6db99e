/* Writes the page's data, piece by piece, so that it is never all in memory. */
#ifndef AUDITPROF_PAGE_DATA_H
#define AUDITPROF_PAGE_DATA_H

#include "page/page.h"

/* Writes `before`, then JSON that cannot end the script element around it. Frees the value. */
void data_write(FILE *stream, const char *before, json_t *value);

/* As FLAG_TIMED and FLAG_ESTIMATED in report.js. */
static inline uint32_t data_flags(const struct figures *figures)
{
    return (figures->flags & FIGURES_TIMED ? 1 : 0) |
           (figures_are_estimates(figures->flags) ? 2 : 0);
}

/* The array of scopes: the filter's choices, each with its table of functions. */
void data_write_scopes(FILE *stream, const struct page *page);

json_t *data_facts(const struct profile *profile);
json_t *data_unseen(const struct profile *profile);
json_t *data_comparison(const struct verdict *verdict);

#endif
