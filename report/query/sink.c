#include "query/sink.h"

#include "formats/text_table.h"

struct error *sink_stream(struct sink *sink, FILE **stream)
{
    if (!sink->output.stream)
        TRY(output_open(&sink->output, sink->query->output_path, sink->standard_stream));
    *stream = sink->output.stream;
    return NULL;
}

struct error *sink_write(struct sink *sink, const struct document *document)
{
    const struct format *format = sink->query->format;
    if (format && !format->write_table)
        return error_new("--%s cannot hold this report; see --help", sink->query->format_option);
    FILE *stream;
    TRY(sink_stream(sink, &stream));
    names_narrow_stripped_notice(sink->names, document->table);
    if (!format)
        text_table_write(stream, document->table, text_style_of(stream));
    else if (format->write_json && document->json)
        format->write_json(stream, document->json);
    else if (format->write_tests && document->tests)
        format->write_tests(stream, document->tests);
    else
        format->write_table(stream, document->table);
    return NULL;
}

struct error *sink_write_table(struct sink *sink, struct table *table)
{
    struct error *error = sink_write(sink, &(struct document){ .table = table });
    table_free(table);
    return error;
}

size_t sink_row_limit(const struct query *query, size_t usual_rows)
{
    if (query->top)
        return query->top;
    return query->format && query->format->for_programs ? SIZE_MAX : usual_rows;
}

static struct error *unknown_column(const struct table *table, const char *name)
{
    struct error *error = error_new("--sort: no column is named '%s'; choose from", name);
    ARRAY_EACH (column, table->columns)
        if (column->key)
            append_text(&error->message, " %s", column->key);
    return error;
}

struct error *sink_arrange(const struct query *query, struct table *table, size_t usual_rows)
{
    if (query->sort) {
        size_t column = table_find_column(table, query->sort);
        if (column == SIZE_MAX)
            return unknown_column(table, query->sort);
        table_sort(table, column);
        table->columns.items[column].expendable = 0;
    }
    size_t limit = sink_row_limit(query, usual_rows), count = table_row_count(table);
    if (count > limit) {
        table_truncate(table, limit);
        table_note_left_out(table, count - limit);
    }
    return NULL;
}

struct error *sink_show_table(struct sink *sink, struct table *table, size_t usual_rows)
{
    struct error *error = sink_arrange(sink->query, table, usual_rows);
    if (!error)
        return sink_write_table(sink, table);
    table_free(table);
    return error;
}
