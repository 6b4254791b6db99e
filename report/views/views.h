/* Every view. Each is defined in the file of its name, and views/options.c has its option. */
#ifndef AUDITPROF_VIEWS_VIEWS_H
#define AUDITPROF_VIEWS_VIEWS_H

#include "query/view.h"

extern const struct view annotate_view, cpu_view, overview_view, demangle_view, histogram_view,
    list_view, rows_view, top_down_view, callers_view, unseen_view, watch_view;

#endif
