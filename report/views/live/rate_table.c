#include "views/live/rate_table.h"

#include "base/clock.h"
#include "common/filter.h"

#include <fnmatch.h>

/* Stands for the rate among the indexes of the original columns. */
#define RATE SIZE_MAX

/* On a narrow terminal, the rate and the latencies outlast the count and the total. */
enum { SUM_EXPENDABLE = 8 };

struct sources {
    size_t *items;
    size_t count, capacity;
};

static void add_columns(struct table *table, const struct table *rows, struct sources *sources,
                        bool texts)
{
    size_t calls = table_find_column(rows, "calls");
    for (size_t i = 0; i < rows->columns.count; i++) {
        struct column column = rows->columns.items[i];
        if (!column.title || (column.type == COLUMN_TEXT) != texts)
            continue;
        if (i == calls) {
            ARRAY_PUSH(table->columns, (struct column){ "rate", "Calls/s", COLUMN_COUNT, 0 });
            ARRAY_PUSH(*sources, RATE);
        }
        if (i == calls || i == table_find_column(rows, "total"))
            column.expendable = SUM_EXPENDABLE;
        ARRAY_PUSH(table->columns, column);
        ARRAY_PUSH(*sources, i);
    }
}

static bool passes(const struct table *rows, size_t row, const char *filter, const char *pattern)
{
    bool is_group = filter[0] == ':' && filter[1] != ':';
    for (size_t i = 0; *filter && i < rows->columns.count; i++) {
        const struct cell *cell = table_cell(rows, row, i);
        if (cell->kind != CELL_TEXT || !rows->columns.items[i].title)
            continue;
        if (is_group ? filter_matches(filter, cell->text, NULL)
                     : fnmatch(pattern, cell->text, FNM_CASEFOLD) == 0)
            return true;
    }
    return !*filter;
}

void rate_table_fill(struct table *table, const struct table *rows, uint64_t span_ns,
                     const char *filter)
{
    struct sources sources = { 0 };
    add_columns(table, rows, &sources, false);
    add_columns(table, rows, &sources, true);

    size_t calls = table_find_column(rows, "calls");
    char *pattern = format_text("*%s*", filter);
    for (size_t row = 0; row < table_row_count(rows); row++) {
        if (!passes(rows, row, filter, pattern))
            continue;
        const struct cell *count = table_cell(rows, row, calls);
        struct cell rate = span_ns && count->kind != CELL_EMPTY
                               ? cell_real((double)count->integer * NS_PER_SECOND / (double)span_ns)
                               : cell_empty();
        ARRAY_EACH (source, sources)
            table_add(table, *source == RATE ? rate : *table_cell(rows, row, *source));
    }
    free(pattern);
    ARRAY_FREE(sources);
}
