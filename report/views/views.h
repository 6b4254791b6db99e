/* Every view. Each is defined in the file of its name, and views/options.c has its option. */
#ifndef AUDITPROF_VIEWS_VIEWS_H
#define AUDITPROF_VIEWS_VIEWS_H

#include "query/view.h"

extern const struct view annotate_view, callers_view, cpu_view, demangle_view, errors_view,
    histogram_view, list_view, now_view, overview_view, rows_view, sizes_view, slowest_view,
    top_down_view, unseen_view, waits_view, watch_view;

#endif
