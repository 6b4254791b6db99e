/* The gate's verdict, with the words and the table of the text report. */
#include "page/data.h"

#include "formats/json_value.h"
#include "gate/verdict_table.h"

#include <string.h>

enum { LONGEST_FULL_NAME = 48 };

static json_t *cell_json(const struct cell *cell, enum column_type type)
{
    static const char *const tones[] = {
        [TONE_PLAIN] = "", [TONE_GOOD] = "good", [TONE_BAD] = "bad", [TONE_FAINT] = "muted"
    };
    bool shortened =
        cell->kind == CELL_TEXT && cell->short_text && strlen(cell->text) > LONGEST_FULL_NAME;
    const char *name = shortened ? cell->short_text : cell->text;
    json_t *text =
        cell->kind == CELL_TEXT ? json_text(name) : json_string(cell_for_people(cell, type).text);
    return json_pack("{sososs}", "text", text, "key", json_cell(cell, type), "tone",
                     tones[cell->tone]);
}

static json_t *table_json(const struct table *table)
{
    json_t *columns = json_array(), *rows = json_array();
    for (size_t row = 0; row < table_row_count(table); row++)
        json_array_append_new(rows, json_array());
    for (size_t index = 0; index < table->columns.count; index++) {
        const struct column *column = &table->columns.items[index];
        if (!column->title || table_column_is_empty(table, index))
            continue;
        json_array_append_new(columns, json_pack("{sssb}", "title", column->title, "numeric",
                                                 column->type != COLUMN_TEXT));
        for (size_t row = 0; row < table_row_count(table); row++) {
            json_array_append_new(json_array_get(rows, row),
                                  cell_json(table_cell(table, row, index), column->type));
        }
    }
    return json_pack("{soso}", "columns", columns, "rows", rows);
}

static const char *tone_of(const struct verdict *verdict)
{
    if (verdict_result(verdict) != RESULT_PASS)
        return "bad";
    for (enum check check = 0; check < CHECK_COUNT; check++) {
        if (verdict->results[check] == RESULT_INCONCLUSIVE)
            return "warn";
    }
    return "good";
}

json_t *data_comparison(const struct verdict *verdict)
{
    struct table table = { 0 };
    verdict_table_for_people(&table, verdict, SIZE_MAX);
    json_t *remarks = json_texts(table.headings.items + 1, table.headings.count - 1);
    ARRAY_EACH (footnote, table.footnotes) {
        json_array_append_new(remarks, json_text(*footnote));
    }
    json_t *comparison =
        json_pack("{sosssoso}", "verdict", json_text(table.headings.items[0]), "tone",
                  tone_of(verdict), "remarks", remarks, "table", table_json(&table));
    table_free(&table);
    return comparison;
}
