#include "views/annotate/annotation.h"

static const struct column columns[] = {
    { "function", "function", COLUMN_TEXT, 0 },
    { "library", "library", COLUMN_TEXT, 0 },
    { "address", "address", COLUMN_ADDRESS, 0 },
    { "opcodes", NULL, COLUMN_TEXT, 0 },
    { "instruction", "instruction", COLUMN_TEXT, 0 },
    { "target", "target", COLUMN_TEXT, 0 },
    { "file", "file", COLUMN_TEXT, 0 },
    { "line", "line", COLUMN_ID, 0 },
    { "symbol", "recorded", COLUMN_TEXT, 0 },
    { "calls", "calls", COLUMN_COUNT, 0 },
    { "total_ns", "total", COLUMN_NS, 0 },
    { "mean_ns", "mean", COLUMN_NS, 0 },
    { "cpu_ns", NULL, COLUMN_NS, 0 },
    { "cpu_percent", "share", COLUMN_PERCENT, 0 },
};

static struct cell name_cell(const struct report *report, struct table *table, const char *mangled)
{
    if (!mangled)
        return cell_empty();
    return cell_text(
        string_pool_take(&table->strings, names_spell(&report->names, mangled, false)));
}

static void add_call_cells(const struct report *report, struct table *table,
                           const struct annotated_call *call)
{
    static const struct figures none;
    const struct figures *figures = call ? &call->figures : &none;
    table_add(table, cell_text(call ? report->profile->functions.items[call->function].name : ""));
    table_add(table, call ? cell_integer(figures->calls) : cell_empty());
    table_add(table,
              figures->flags & FIGURES_TIMED ? cell_integer(figures->total_ns) : cell_empty());
    table_add(table, figures->timed_calls ? cell_real(figures_mean_ns(figures)) : cell_empty());
}

void annotation_add_rows(const struct report *report, struct table *table,
                         const struct annotated_function *function, struct annotation_style style)
{
    if (table->columns.count == 0)
        table_add_columns(table, columns, LENGTH_OF(columns));
    const struct listing *listing = listing_at(function->binary, function->symbol.address);
    struct cell name = name_cell(report, table, listing->label);
    size_t next = 0;
    for (const struct listing_row *row = listing->rows; row < listing->rows + listing->row_count;
         row++) {
        const struct annotated_call *calls;
        size_t count = annotation_calls_at(function, row, &next, &calls);
        for (size_t i = 0; i == 0 || i < count; i++) {
            table_add(table, name);
            table_add(table, cell_text(binary_file_name(function->binary)));
            table_add(table, cell_integer(row->address));
            table_add(table, cell_text(table_format(table, "%s", listing_opcodes(row).text)));
            table_add(table, cell_text(row->text[style.syntax]));
            table_add(table, name_cell(report, table, row->target_name));
            table_add(table, cell_text(row->location->file));
            table_add(table, cell_if_known(row->location->line));
            add_call_cells(report, table, count ? &calls[i] : NULL);
            uint64_t ns = i ? 0 : annotation_sampled_ns(function, row);
            table_add(table, cell_if_known(ns));
            table_add(table, ns ? cell_real(100 * (double)ns / (double)function->sampled_ns)
                                : cell_empty());
        }
    }
}
