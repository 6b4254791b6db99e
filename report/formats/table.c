#include "formats/table.h"

#include "base/saturating.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>

void table_add_columns(struct table *table, const struct column *columns, size_t count)
{
    for (size_t i = 0; i < count; i++)
        ARRAY_PUSH(table->columns, columns[i]);
}

void table_add(struct table *table, struct cell cell)
{
    ARRAY_PUSH(table->cells, cell);
    if (cell.undercounted && !table->has_undercounted)
        TABLE_FOOTNOTE(table, "+ marks a count that may be short; --unseen says why.");
    table->has_undercounted |= cell.undercounted;
}

void table_add_row(struct table *table, const struct cell *cells)
{
    for (size_t i = 0; i < table->columns.count; i++)
        table_add(table, cells[i]);
}

size_t table_row_count(const struct table *table)
{
    return table->columns.count ? table->cells.count / table->columns.count : 0;
}

const struct cell *table_cell(const struct table *table, size_t row, size_t column)
{
    return &table->cells.items[row * table->columns.count + column];
}

bool table_column_is_empty(const struct table *table, size_t column)
{
    for (size_t row = 0; row < table_row_count(table); row++)
        if (table_cell(table, row, column)->kind != CELL_EMPTY)
            return false;
    return true;
}

static bool is_named(const char *label, const char *name)
{
    size_t length = strlen(name);
    return label && strncasecmp(label, name, length) == 0 &&
           (!label[length] || strcmp(label + length, "_ns") == 0);
}

size_t table_find_column(const struct table *table, const char *name)
{
    for (size_t i = 0; i < table->columns.count; i++) {
        const struct column *column = &table->columns.items[i];
        if (is_named(column->key, name) || is_named(column->title, name))
            return i;
    }
    return SIZE_MAX;
}

static double cell_number(const struct cell *cell)
{
    return cell->kind == CELL_INTEGER ? (double)cell->integer : cell->real;
}

struct sort_key {
    const struct cell *cell;
    bool rising;
};

static int compare_cells(const struct cell *a, const struct cell *b, bool rising)
{
    if (a->kind == CELL_EMPTY || b->kind == CELL_EMPTY)
        return (a->kind == CELL_EMPTY) - (b->kind == CELL_EMPTY);
    if (a->kind == CELL_TEXT && b->kind == CELL_TEXT)
        return strcmp(a->text, b->text);
    if (a->kind == CELL_TEXT || b->kind == CELL_TEXT)
        return a->kind == CELL_TEXT ? -1 : 1;
    int order = (cell_number(a) > cell_number(b)) - (cell_number(a) < cell_number(b));
    return rising ? order : -order;
}

static int compare_keys(const void *left, const void *right)
{
    const struct sort_key *a = left, *b = right;
    int order = compare_cells(a->cell, b->cell, a->rising);
    return order ? order : (a->cell > b->cell) - (a->cell < b->cell);
}

void table_sort(struct table *table, size_t column)
{
    size_t row_count = table_row_count(table), width = table->columns.count;
    enum column_type type = table->columns.items[column].type;
    struct sort_key *keys = allocate(row_count, sizeof *keys);
    for (size_t row = 0; row < row_count; row++)
        keys[row] = (struct sort_key){ table_cell(table, row, column),
                                       type == COLUMN_ID || type == COLUMN_ADDRESS };
    qsort(keys, row_count, sizeof *keys, compare_keys);

    struct cell *sorted = allocate(table->cells.count, sizeof *sorted);
    for (size_t row = 0; row < row_count; row++)
        memcpy(&sorted[row * width], keys[row].cell - column, width * sizeof *sorted);
    free(keys);
    free(table->cells.items);
    table->cells.items = sorted;
    table->cells.capacity = table->cells.count;
}

void table_truncate(struct table *table, size_t row_count)
{
    if (row_count < table_row_count(table))
        table->cells.count = row_count * table->columns.count;
}

void table_note_left_out(struct table *table, size_t row_count)
{
    TABLE_FOOTNOTE(table, "%s more row%s left out; --top all shows every row.",
                   figure_count(row_count).text, text_plural(row_count));
}

__attribute__((format(printf, 1, 2))) static struct figure format_figure(const char *format, ...)
{
    struct figure figure;
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(figure.text, sizeof figure.text, format, arguments);
    va_end(arguments);
    return figure;
}

static bool is_negative(const struct cell *cell)
{
    return cell->kind == CELL_REAL && cell->real <= -0.5;
}

static uint64_t whole_magnitude(const struct cell *cell)
{
    return cell->kind == CELL_INTEGER ? cell->integer : saturating_round(fabs(cell->real));
}

struct figure cell_for_programs(const struct cell *cell, enum column_type type)
{
    if (cell->kind == CELL_EMPTY || cell->kind == CELL_TEXT)
        return (struct figure){ "" };
    switch (type) {
    case COLUMN_PERCENT:
    case COLUMN_CHANGE:
        return format_figure("%.2f", cell_number(cell));
    case COLUMN_REAL:
        return format_figure("%.6g", cell_number(cell));
    case COLUMN_ADDRESS:
        return format_figure("0x%" PRIx64, whole_magnitude(cell));
    default:
        return format_figure("%s%" PRIu64, is_negative(cell) ? "-" : "", whole_magnitude(cell));
    }
}

struct figure cell_for_people(const struct cell *cell, enum column_type type)
{
    if (cell->kind == CELL_EMPTY || cell->kind == CELL_TEXT)
        return (struct figure){ "" };
    if (cell->recursive)
        return (struct figure){ "recursive" };
    const char *mark = cell->estimate ? "~" : "", *sign = is_negative(cell) ? "-" : "";
    switch (type) {
    case COLUMN_COUNT:
        return format_figure("%s%s%s%s", mark, sign, figure_count(whole_magnitude(cell)).text,
                             cell->undercounted ? "+" : "");
    case COLUMN_NS:
        return format_figure("%s%s%s", mark, sign, figure_duration(fabs(cell_number(cell))).text);
    case COLUMN_PERCENT:
        return figure_percent(cell_number(cell));
    case COLUMN_CHANGE:
        return format_figure("%s%+.1f%%", mark, cell_number(cell));
    case COLUMN_REAL:
        return format_figure("%s%.3g", mark, cell_number(cell));
    case COLUMN_BYTES:
        return format_figure("%s%s", mark, figure_bytes(whole_magnitude(cell)).text);
    default:
        return cell_for_programs(cell, type);
    }
}

void table_free(struct table *table)
{
    ARRAY_FREE(table->columns);
    ARRAY_FREE(table->cells);
    ARRAY_FREE(table->headings);
    ARRAY_FREE(table->footnotes);
    string_pool_free(&table->strings);
}
