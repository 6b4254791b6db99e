#include "query/selection.h"
#include "views/histogram_table.h"
#include "views/rows.h"
#include "views/views.h"

enum { USUAL_FUNCTIONS = 3, RANGES = 65 };

static const struct column columns[] = {
    { "symbol", NULL, COLUMN_TEXT, 0 },
    { NULL, "Function", COLUMN_TEXT, 0 },
    { "from_bytes", "From", COLUMN_BYTES, 0 },
    { "below_bytes", "Below", COLUMN_BYTES, 0 },
    { "calls", "Calls", COLUMN_COUNT, 0 },
    { "percent", "Share", COLUMN_PERCENT, 1 },
    { "cumulative_percent", "So far", COLUMN_PERCENT, 2 },
    { "library", NULL, COLUMN_TEXT, 0 },
    { NULL, "", COLUMN_TEXT, 0 },
};

/* Range 0 is of no bytes, and each later one ends at twice its start. */
struct distribution {
    uint64_t calls[RANGES];
    uint64_t all, most;
    unsigned first, last;
};

static struct distribution distribution_of(const struct rows *sizes, uint32_t function)
{
    struct distribution found = { .first = RANGES };
    ARRAY_EACH (row, *sizes) {
        if (row->function != function)
            continue;
        uint64_t bytes = row->breakdown->number;
        unsigned range = bytes ? 64 - __builtin_clzll(bytes) : 0;
        found.calls[range] = saturating_sum(found.calls[range], row->figures.calls);
        found.all = saturating_sum(found.all, row->figures.calls);
        found.most = found.calls[range] > found.most ? found.calls[range] : found.most;
        found.first = range < found.first ? range : found.first;
        found.last = range > found.last ? range : found.last;
    }
    return found;
}

static uint64_t range_start(unsigned range)
{
    return range >= RANGES ? UINT64_MAX : range ? (uint64_t)1 << (range - 1) : 0;
}

static void add_function(struct table *table, const struct function *function,
                         const struct figures *figures, const struct distribution *sizes,
                         bool named)
{
    TABLE_HEADING(table, "%s (%s): %s call%s, %s in all, mean %s", function->short_name,
                  function->library, figure_count(figures->calls).text, text_plural(figures->calls),
                  figure_bytes(figures->bytes).text,
                  figure_bytes(figures->bytes / sizes->all).text);
    double so_far = 0;
    for (unsigned range = sizes->first, next; range <= sizes->last; range = next) {
        uint64_t calls = sizes->calls[range];
        for (next = range + 1; !calls && next <= sizes->last && !sizes->calls[next];)
            next++;
        so_far += (double)calls;
        const struct cell cells[LENGTH_OF(columns)] = {
            cell_text(function->name),
            named && range == sizes->first ? cell_name(function->name, function->short_name)
                                           : cell_empty(),
            cell_integer(range_start(range)),
            cell_integer(range_start(next)),
            cell_integer(calls),
            cell_real(100 * (double)calls / (double)sizes->all),
            cell_real(100 * so_far / (double)sizes->all),
            cell_text(function->library),
            histogram_bar((double)calls / (double)sizes->most),
        };
        table_add_row(table, cells);
    }
}

static int compare_bytes(const void *left, const void *right)
{
    const struct row *a = left, *b = right;
    if (a->figures.bytes != b->figures.bytes)
        return a->figures.bytes > b->figures.bytes ? -1 : 1;
    return (a->function > b->function) - (a->function < b->function);
}

/* The functions with the most bytes come first. */
static void fill(struct table *table, const struct profile *profile, const bool *selected,
                 size_t limit)
{
    struct rows functions = rows_group(profile, BY_FUNCTION, selected);
    struct rows sizes = rows_of_breakdowns(profile, BREAKDOWN_SIZE, BY_FUNCTION, selected);
    if (functions.count)
        qsort(functions.items, functions.count, sizeof *functions.items, compare_bytes);
    table_add_columns(table, columns, LENGTH_OF(columns));
    size_t count = 0;
    ARRAY_EACH (row, functions) {
        struct distribution found = distribution_of(&sizes, row->function);
        if (found.all && count++ < limit)
            add_function(table, &profile->functions.items[row->function], &row->figures, &found,
                         functions.count > 1);
    }
    if (count > limit)
        histogram_note_left_out(table, count - limit);
    rows_free(&sizes);
    rows_free(&functions);
}

static struct error *show(struct report *report)
{
    const struct query *query = report->query;
    TRY(rows_require_version_2(report->profile, "sizes"));
    bool *selected = selection_of(&query->filters, report->profile);
    struct error *error = selection_keep_named(report->profile, query->subject, selected);
    struct table table = report_table(report);
    if (!error)
        fill(&table, report->profile, selected, sink_row_limit(query, USUAL_FUNCTIONS));
    free(selected);
    if (table_row_count(&table))
        return sink_write_table(&report->sink, &table);
    table_free(&table);
    return error ? error
                 : error_new("no size was recorded for '%s'; --sort bytes lists the functions that "
                             "have one",
                             query->subject);
}

const struct view sizes_view = { .needs = NEED_FIGURES, .fixed_order = true, .show = show };
