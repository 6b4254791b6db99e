#include "gate/budget_csv.h"

#include "common/filter.h"
#include "gate/sheet_numbers.h"

#include <math.h>
#include <string.h>

#define LIMIT_PREFIX "max_"
#define LIMIT_COLUMNS                                                                        \
    "max_calls, max_bytes, max_errors, max_total_ns, max_self_ns, max_cpu_ns, max_mean_ns, " \
    "max_p50_ns, max_p90_ns, max_p99_ns or max_max_ns"

struct layout {
    size_t symbol, library, limits[MEASURE_COUNT];
};

/* MEASURE_COUNT if the column is not a limit. */
static enum measure limited_by(const char *name)
{
    if (strncmp(name, LIMIT_PREFIX, strlen(LIMIT_PREFIX)) != 0)
        return MEASURE_COUNT;
    enum measure measure = 0;
    while (measure < MEASURE_COUNT &&
           strcmp(name + strlen(LIMIT_PREFIX), measure_key(measure)) != 0)
        measure++;
    return measure;
}

static struct error *find_layout(const struct sheet *sheet, struct layout *layout)
{
    layout->symbol = sheet_column(sheet, "symbol");
    layout->library = sheet_column(sheet, "library");
    for (enum measure measure = 0; measure < MEASURE_COUNT; measure++)
        layout->limits[measure] = SHEET_NO_COLUMN;

    bool has_limit = false;
    for (size_t column = 0; column < sheet->header.count; column++) {
        const char *name = sheet->header.items[column];
        enum measure measure = limited_by(name);
        if (measure < MEASURE_COUNT) {
            layout->limits[measure] = column;
            has_limit = true;
        } else if (*name && column != layout->symbol && column != layout->library &&
                   strcmp(name, "note") != 0) {
            return error_new(
                "line %zu: unknown column \"%.80s\"; use symbol, library, note, " LIMIT_COLUMNS,
                sheet->header_line, name);
        }
    }
    return has_limit ? NULL : error_new("no column holds a limit; add " LIMIT_COLUMNS);
}

static struct error *read_row(struct budget *budget, const struct sheet_numbers *numbers,
                              const struct layout *layout, const struct sheet_row *cells)
{
    const struct sheet *sheet = numbers->sheet;
    struct budget_row row = {
        .line = cells->line,
        .symbol = string_pool_intern(&budget->strings, sheet_text(sheet, cells, layout->symbol)),
        .library = string_pool_intern(&budget->strings, sheet_text(sheet, cells, layout->library)),
    };
    bool has_limit = false;
    for (enum measure measure = 0; measure < MEASURE_COUNT; measure++) {
        TRY(sheet_number(numbers, cells, layout->limits[measure], &row.limits[measure]));
        has_limit |= !isnan(row.limits[measure]);
    }
    if (!*row.symbol && !*row.library && !has_limit)
        return NULL; /* only a note */
    if (!*row.symbol)
        return error_new("line %zu has no symbol; write * for every function", row.line);
    if (!has_limit)
        return error_new("line %zu: \"%.80s\" has no limit; give it one, or put # before it",
                         row.line, row.symbol);
    if (*row.symbol == ':' && filter_problem(row.symbol))
        return error_new("line %zu: \"%.80s\": %s", row.line, row.symbol,
                         filter_problem(row.symbol));
    ARRAY_PUSH(budget->rows, row);
    return NULL;
}

static struct error *read_sheet(struct budget *budget, const struct sheet *sheet)
{
    struct layout layout;
    TRY(find_layout(sheet, &layout));
    if (sheet->rows.count > BUDGET_MAX_ROWS)
        return error_new("it has over %d rows", BUDGET_MAX_ROWS);
    struct sheet_numbers numbers = sheet_numbers_of(sheet);
    ARRAY_EACH (row, sheet->rows)
        TRY(read_row(budget, &numbers, &layout, row));
    return budget->rows.count ? NULL : error_new("it has no rows below its header");
}

struct error *budget_csv_parse(struct budget *budget, const char *bytes, size_t size)
{
    struct sheet sheet = { 0 };
    struct error *error = sheet_parse(&sheet, bytes, size, "symbol");
    if (!error)
        error = read_sheet(budget, &sheet);
    sheet_free(&sheet);
    return error;
}
