#include "views/rows.h"

#include "query/selection.h"
#include "views/cpu_table.h"
#include "views/rows_table.h"
#include "views/views.h"

enum { USUAL_ROWS = 20 };

void rows_explain_none(const struct filters *filters, const struct profile *profile,
                       const char *otherwise, struct table *table)
{
    bool *selected = selection_of(filters, profile);
    bool passes = !filters_given(filters);
    ARRAY_EACH (context, profile->contexts)
        passes |= selected[context->site] && !figures_are_empty(&context->figures);
    free(selected);
    if (passes) {
        TABLE_FOOTNOTE(table, "%s", otherwise);
        return;
    }
    bool is_misspelt = !filters->exclude && !filters->from;
    char *suggestion = is_misspelt ? selection_suggest(profile, filters->include) : NULL;
    TABLE_FOOTNOTE(table, "No call passes the filters%s",
                   suggestion && *suggestion ? suggestion : ".");
    free(suggestion);
}

struct error *rows_require_version_2(const struct profile *profile, const char *what)
{
    ARRAY_EACH (process, profile->processes)
        if (process->version >= 2)
            return NULL;
    return error_new("this profile is from auditprof 1.0, which did not record %s; record it again",
                     what);
}

unsigned rows_keys(const struct query *query)
{
    return query->keys ? query->keys : BY_FUNCTION;
}

struct error *rows_check_sort(const struct query *query)
{
    struct table table = { 0 };
    rows_table_add_columns(&table, rows_keys(query));
    struct error *error = sink_arrange(query, &table, 0);
    table_free(&table);
    return error;
}

void rows_fill(const struct query *query, const struct profile *profile, const struct profile *cpu,
               struct table *table)
{
    unsigned keys = rows_keys(query);
    bool *selected = selection_of(&query->filters, profile);
    struct rows rows = rows_group(profile, keys, selected);
    if (cpu)
        cpu_table_rank(&rows, cpu, keys);
    rows_table_add_headings(table, profile);
    rows_table_fill(table, profile, &rows, keys);
    if (!rows.count)
        rows_explain_none(&query->filters, profile,
                          keys & BY_PATH ? "No call was for a path." : "No call was recorded.",
                          table);
    else if (filters_given(&query->filters))
        rows_table_add_kept(table, profile, selected);
    rows_free(&rows);
    free(selected);
}

struct error *rows_require_paths(const struct query *query, const struct profile *profile)
{
    bool is_met = !(query->keys & BY_PATH);
    ARRAY_EACH (breakdown, profile->breakdowns)
        is_met |= breakdown->kind == BREAKDOWN_PATH;
    return is_met
               ? NULL
               : error_new(
                     "no path was recorded; record with auditprof --paths, or AUDITPROF_PATHS=1");
}

static struct error *show(struct report *report)
{
    TRY(rows_require_paths(report->query, report->profile));
    const struct query *query = report->query;
    struct profile *cpu = NULL;
    if (!query->view && !(rows_keys(query) & BY_FUNCTION) &&
        cpu_table_suits(query, report->profile))
        cpu = cpu_table_profile(&report->names, report->profile);
    struct table table = report_table(report);
    rows_fill(query, report->profile, cpu, &table);
    profile_free(cpu);
    return sink_show_table(&report->sink, &table, USUAL_ROWS);
}

const struct view rows_view = { .keys = BY_ANY_CALL | BY_PATH, .show = show };
