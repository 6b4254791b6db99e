#include "views/rows_table.h"

#include "views/row_cells.h"

/* The first columns for programs are fixed, so people get their own copy of some later ones. */
static const struct row_column columns[] = {
    { ALWAYS, VALUE_SELF_SHARE, { NULL, "Share", COLUMN_PERCENT, 0 } },
    ROW_THREAD_COLUMNS_FOR_PEOPLE,
    { BY_PATH, VALUE_PATH, { NULL, "Path", COLUMN_TEXT, 0 } },
    { BY_FUNCTION, VALUE_SYMBOL, { "symbol", "Function", COLUMN_TEXT, 0 } },
    { BY_CODE, VALUE_LIBRARY, { "library", "Library", COLUMN_TEXT, 5 } },
    ROW_CALLER_COLUMNS_FOR_PEOPLE,
    { ALWAYS, VALUE_CALLS, { "calls", "Calls", COLUMN_COUNT, 0 } },
    { ALWAYS, VALUE_BYTES, { NULL, "Bytes", COLUMN_BYTES, 2 } },
    { ALWAYS, VALUE_ERRORS, { NULL, "Errors", COLUMN_COUNT, 2 } },
    { ALWAYS, VALUE_TOTAL, { "total_ns", "Total", COLUMN_NS, 3 } },
    { ALWAYS, VALUE_SELF, { "self_ns", "Self", COLUMN_NS, 0 } },
    { ALWAYS, VALUE_CPU, { NULL, "CPU", COLUMN_NS, 13 } },
    { ALWAYS, VALUE_WAIT, { NULL, "Wait", COLUMN_NS, 6 } },
    { ALWAYS, VALUE_FAULTS, { NULL, "Faults", COLUMN_COUNT, 10 } },
    { ALWAYS, VALUE_MEAN, { "mean_ns", "Mean", COLUMN_NS, 1 } },
    { ALWAYS, VALUE_MIN, { "min_ns", "Min", COLUMN_NS, 12 } },
    { ALWAYS, VALUE_P50, { "p50_ns", "p50", COLUMN_NS, 9 } },
    { ALWAYS, VALUE_P90, { "p90_ns", "p90", COLUMN_NS, 11 } },
    { ALWAYS, VALUE_P99, { "p99_ns", "p99", COLUMN_NS, 7 } },
    { ALWAYS, VALUE_MAX, { "max_ns", "Max", COLUMN_NS, 8 } },
    { BY_FUNCTION, VALUE_REMARKS, { NULL, "Note", COLUMN_TEXT, 0 } },
    ROW_KEY_COLUMNS_FOR_PROGRAMS,
    { ALWAYS, VALUE_SELF_SHARE, { "self_percent", NULL, COLUMN_PERCENT, 0 } },
    { ALWAYS, VALUE_TOTAL_SHARE, { "total_percent", NULL, COLUMN_PERCENT, 0 } },
    { ALWAYS, VALUE_UNFINISHED, { "unfinished_calls", NULL, COLUMN_COUNT, 0 } },
    { ALWAYS, VALUE_RUNS, { "runs", NULL, COLUMN_COUNT, 0 } },
    { ALWAYS, VALUE_ESTIMATED, { "estimated", NULL, COLUMN_ID, 0 } },
    { BY_FUNCTION, VALUE_INLINED, { "inlined", NULL, COLUMN_ID, 0 } },
    { ALWAYS, VALUE_CPU, { "cpu_ns", NULL, COLUMN_NS, 0 } },
    { ALWAYS, VALUE_WAIT, { "wait_ns", NULL, COLUMN_NS, 0 } },
    { ALWAYS, VALUE_FAULTS, { "faults", NULL, COLUMN_COUNT, 0 } },
    { ALWAYS, VALUE_BYTES, { "bytes", NULL, COLUMN_BYTES, 0 } },
    { ALWAYS, VALUE_ERRORS, { "errors", NULL, COLUMN_COUNT, 0 } },
    { BY_THREAD, VALUE_THREAD_NAME, { "thread", NULL, COLUMN_TEXT, 0 } },
    { BY_PATH, VALUE_PATH, { "path", NULL, COLUMN_TEXT, 0 } },
    { BY_FUNCTION, VALUE_UNDERCOUNTED, { "undercounted", NULL, COLUMN_ID, 0 } },
};

static const struct row_layout layout = { .columns = columns, .column_count = LENGTH_OF(columns) };

void rows_table_add_columns(struct table *table, unsigned keys)
{
    row_cells_fill(table, &layout, NULL, &(struct rows){ 0 }, keys);
}

void rows_table_fill(struct table *table, const struct profile *profile, const struct rows *rows,
                     unsigned keys)
{
    row_cells_fill(table, &layout, profile, rows, keys);
    bool estimated = false, inlined = false;
    ARRAY_EACH (row, *rows) {
        estimated |= figures_are_estimates(row->figures.flags);
        inlined |= (rows_full_keys(keys) & BY_FUNCTION) &&
                   (profile->functions.items[row->function].flags & REC_FUNCTION_INLINED);
    }
    if (estimated)
        TABLE_FOOTNOTE(table, ROWS_TABLE_ESTIMATE_NOTE);
    if (inlined)
        TABLE_FOOTNOTE(table,
                       "inlined: the function was also inlined; those uses are not counted.");
}
