#include "page/comparison.h"

#include "formats/json_value.h"
#include "gate/verdict_table.h"
#include "page/data.h"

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

struct linker {
    struct catalog *catalog;
    struct index_map sites;
};

static struct index_key site_key(struct catalog *catalog, const struct site_source *caller)
{
    return (struct index_key){ caller->address, caller->line, catalog_caller(catalog, caller) };
}

static struct linker linker_for(const struct contents *contents)
{
    const struct profile *profile = contents_tree(contents)->profile;
    struct linker linker = { .catalog = contents->catalog };
    for (uint32_t i = 0; i < profile->sites.count; i++)
        if (profile->sites.items[i].kind != SITE_ROOT)
            index_map_intern(&linker.sites,
                             site_key(linker.catalog, &profile->sites.items[i].source), i);
    return linker;
}

/* The table has amounts as text, since counts, times and sizes share a column. */
static void add_amount(json_t *cell, double amount)
{
    if (json_string_length(json_object_get(cell, "text")))
        json_object_set_new(cell, "key", json_real(amount));
}

/* To the site that is blamed, or else to the code of the function that the line is in. */
static void add_link(json_t *cell, const struct finding *finding, struct linker *linker)
{
    const struct site_source *caller = &finding->caller;
    bool is_caller = caller->name && *caller->name;
    uint32_t site =
        is_caller ? index_map_find(&linker->sites, site_key(linker->catalog, caller)) : NO_INDEX;
    if (site != NO_INDEX)
        data_set_index(cell, "site", site);
    else
        data_set_index(cell, "codeOf",
                       is_caller
                           ? catalog_caller(linker->catalog, caller)
                           : catalog_find(linker->catalog, finding->mangled, finding->library));
}

static void add_finding(json_t *cell, const char *title, const struct finding *finding,
                        struct linker *linker)
{
    if (strcmp(title, "Baseline") == 0 || strcmp(title, "Limit") == 0)
        add_amount(cell, finding->change.before);
    else if (strcmp(title, "Now") == 0)
        add_amount(cell, finding->change.after);
    else if (strstr(title, "interval"))
        add_amount(cell, finding->change.low);
    else if (strcmp(title, "Function") == 0 && finding->mangled && finding->library)
        data_set_index(cell, "frame",
                       catalog_find(linker->catalog, finding->mangled, finding->library));
    else if (strcmp(title, "Where") == 0 && json_string_length(json_object_get(cell, "text")))
        add_link(cell, finding, linker);
}

static void add_table(json_t *comparison, const struct table *table,
                      const struct contents *contents)
{
    struct linker linker = linker_for(contents);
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
            json_t *cell = cell_json(table_cell(table, row, index), column->type);
            add_finding(cell, column->title, verdict_table_finding(contents->verdict, row),
                        &linker);
            json_array_append_new(json_array_get(rows, row), cell);
        }
    }
    json_object_set_new(comparison, "columns", columns);
    json_object_set_new(comparison, "rows", rows);
    index_map_free(&linker.sites);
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

json_t *comparison_json(const struct contents *contents)
{
    const struct verdict *verdict = contents->verdict;
    if (!verdict)
        return json_null();
    struct table table = { 0 };
    verdict_table_for_people(&table, verdict, SIZE_MAX);
    json_t *remarks = json_texts(table.headings.items + 1, table.headings.count - 1);
    ARRAY_EACH (footnote, table.footnotes) {
        json_array_append_new(remarks, json_text(*footnote));
    }
    json_t *comparison = json_pack("{sossso}", "verdict", json_text(table.headings.items[0]),
                                   "tone", tone_of(verdict), "remarks", remarks);
    json_object_set_new(comparison, "callsFailed",
                        json_boolean(verdict->results[CHECK_CALLS] == RESULT_FAIL));
    json_object_set_new(comparison, "bytesFailed",
                        json_boolean(verdict->results[CHECK_BYTES] == RESULT_FAIL));
    add_table(comparison, &table, contents);
    table_free(&table);
    return comparison;
}
