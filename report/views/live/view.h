/* What the live view shows, as the user's keys have set it, and its text. */
#ifndef AUDITPROF_VIEWS_LIVE_VIEW_H
#define AUDITPROF_VIEWS_LIVE_VIEW_H

#include "views/live/sampler.h"

enum { VIEW_FILTER_BYTES = 128 };

struct view {
    struct sampler *sampler;
    char filter[VIEW_FILTER_BYTES];
    bool wants_whole_run;
    bool is_stale;    /* the latest reading failed */
    const char *sort; /* a column's name; NULL for the usual order */
    size_t first_row;

    /* Set by view_refresh. */
    bool shows_whole_run;
    struct table rows, table;
    size_t sort_column;
};

/* Rebuilds the table, after a new reading or a change to the settings. */
void view_refresh(struct view *view);

/* Each of these two needs a view_refresh afterwards. */
void view_move_sort(struct view *view, bool rightwards);
void view_next_grouping(struct view *view);

/* These return text to free, which is not yet safe to print. */
char *view_totals(const struct view *view);
char *view_settings(const struct view *view, size_t height);

/* The titles, then up to `height` rows from first_row, which it keeps in range. Returns clean lines
   to free. */
char *view_lines(struct view *view, size_t width, size_t height);

void view_free(struct view *view);

#endif
