#include "views/rows.h"

#include "query/selection.h"
#include "views/cpu_table.h"
#include "views/rows_table.h"
#include "views/views.h"

enum { USUAL_ROWS = 20 };

static void explain_filters(const struct filters *filters, const struct profile *profile,
                            const struct rows *rows, struct table *table)
{
    if (rows->count) {
        rows_table_add_kept(table, profile, rows);
        return;
    }
    bool is_misspelt = !filters->exclude && !filters->from;
    char *suggestion = is_misspelt ? selection_suggest(profile, filters->include) : NULL;
    TABLE_FOOTNOTE(table, "No call passes the filters%s",
                   suggestion && *suggestion ? suggestion : ".");
    free(suggestion);
}

static unsigned row_keys(const struct query *query)
{
    return query->keys ? query->keys : BY_FUNCTION;
}

struct error *rows_check_sort(const struct query *query)
{
    struct table table = { 0 };
    rows_table_add_columns(&table, row_keys(query));
    struct error *error = sink_arrange(query, &table, 0);
    table_free(&table);
    return error;
}

void rows_fill(const struct query *query, const struct profile *profile, const struct profile *cpu,
               struct table *table)
{
    unsigned keys = row_keys(query);
    bool *selected = selection_of(&query->filters, profile);
    struct rows rows = rows_group(profile, keys, selected);
    if (cpu)
        cpu_table_rank(&rows, cpu, keys);
    rows_table_add_headings(table, profile);
    rows_table_fill(table, profile, &rows, keys);
    if (filters_given(&query->filters))
        explain_filters(&query->filters, profile, &rows, table);
    else if (!rows.count)
        TABLE_FOOTNOTE(table, "No call was recorded.");
    rows_free(&rows);
    free(selected);
}

static struct error *show(struct report *report)
{
    const struct query *query = report->query;
    struct profile *cpu = NULL;
    if (!query->view && !(row_keys(query) & BY_FUNCTION) && cpu_table_suits(query, report->profile))
        cpu = cpu_table_profile(&report->names, report->profile);
    struct table table = report_table(report);
    rows_fill(query, report->profile, cpu, &table);
    profile_free(cpu);
    return sink_show_table(&report->sink, &table, USUAL_ROWS);
}

const struct view rows_view = { .takes_by = true, .show = show };
