/* What the live view shows, as the user's keys have set it, and its text. */
#ifndef AUDITPROF_VIEWS_LIVE_LIVE_H
#define AUDITPROF_VIEWS_LIVE_LIVE_H

#include "formats/table.h"
#include "query/names.h"
#include "query/readings.h"

enum { LIVE_FILTER_BYTES = 128 };

struct live {
    struct readings *readings;
    struct names *names;
    struct query query; /* a copy, whose grouping the keys change */
    char filter[LIVE_FILTER_BYTES];
    bool wants_whole_run;
    bool is_stale;    /* the latest reading failed */
    const char *sort; /* a column's name; NULL for the usual order */
    size_t first_row;

    /* Set by live_refresh. */
    bool shows_whole_run;
    struct profile *cpu; /* what the rows were made from, or NULL */
    const char *usual_sort;
    struct table rows, table;
    struct table in_progress; /* each thread's innermost call */
    size_t sort_column;
};

/* Rebuilds the table, after a new reading or a change to the settings. */
void live_refresh(struct live *view);

/* Each of these two needs a live_refresh afterwards. */
void live_move_sort(struct live *view, bool rightwards);
void live_next_grouping(struct live *view);

/* These return text to free, which is not yet safe to print. */
char *live_totals(const struct live *view);
char *live_settings(const struct live *view, size_t height);

/* The titles, then up to `height` rows from first_row, which it keeps in range. Returns clean lines
   to free. */
char *live_lines(struct live *view, size_t width, size_t height);

/* The same for up to `height` calls in progress. */
char *live_progress_lines(const struct live *view, size_t width, size_t height);

void live_free(struct live *view);

#endif
