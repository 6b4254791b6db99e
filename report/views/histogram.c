#include "query/selection.h"
#include "views/histogram_table.h"
#include "views/views.h"

enum { USUAL_FUNCTIONS = 3 };

/* Returns how many functions with a histogram that leaves out. */
static size_t keep_timed_rows(struct rows *rows, size_t limit)
{
    size_t kept = 0, left_out = 0;
    ARRAY_EACH (row, *rows) {
        if (figures_have_quantiles(&row->figures) && kept < limit) {
            rows->items[kept++] = *row;
        } else {
            left_out += figures_have_quantiles(&row->figures);
            figures_free(&row->figures);
        }
    }
    rows->count = kept;
    return left_out;
}

static struct error *show_rows(struct report *report, struct rows *rows)
{
    size_t left_out = keep_timed_rows(rows, sink_row_limit(report->query, USUAL_FUNCTIONS));
    if (!rows->count)
        return error_new("calls of '%s' were counted, but their durations were not recorded",
                         report->query->subject);
    struct table table = report_table(report);
    histogram_table_fill(&table, report->profile, rows);
    if (left_out)
        histogram_note_left_out(&table, left_out);
    return sink_write_table(&report->sink, &table);
}

static struct error *show(struct report *report)
{
    bool *selected = selection_of(&report->query->filters, report->profile);
    struct error *error = selection_keep_named(report->profile, report->query->subject, selected);
    if (!error) {
        struct rows rows = rows_group(report->profile, BY_FUNCTION, selected);
        error = show_rows(report, &rows);
        rows_free(&rows);
    }
    free(selected);
    return error;
}

const struct view histogram_view = { .needs = NEED_FIGURES, .fixed_order = true, .show = show };
