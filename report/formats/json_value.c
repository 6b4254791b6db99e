#include "formats/json_value.h"

json_t *json_text(const char *text)
{
    if (!text)
        return json_null();
    char *clean = text_clean(text);
    json_t *string = json_string_nocheck(clean);
    free(clean);
    return string;
}

json_t *json_texts(const char *const *texts, size_t count)
{
    json_t *array = json_array();
    for (size_t i = 0; i < count; i++)
        json_array_append_new(array, json_text(texts[i]));
    return array;
}

json_t *json_cell(const struct cell *cell, enum column_type type)
{
    if (cell->kind == CELL_EMPTY)
        return json_null();
    if (cell->kind == CELL_TEXT)
        return json_text(cell->text);
    /* Going through CSV's text gives both formats the same rounding. An address is no JSON number,
       and stays text. */
    struct figure figure = cell_for_programs(cell, type);
    json_t *number = json_loads(figure.text, JSON_DECODE_ANY, NULL);
    return number ? number : json_string(figure.text);
}

json_t *json_row(const struct table *table, size_t row)
{
    json_t *object = json_object();
    for (size_t index = 0; index < table->columns.count; index++) {
        const struct column *column = &table->columns.items[index];
        if (column->key) {
            json_object_set_new_nocheck(object, column->key,
                                        json_cell(table_cell(table, row, index), column->type));
        }
    }
    return object;
}

void json_write_document(FILE *stream, const json_t *document)
{
    json_dumpf(document, stream, JSON_INDENT(2) | JSON_REAL_PRECISION(15));
    fputc('\n', stream);
}
