#include "query/selection.h"
#include "views/row_cells.h"
#include "views/rows.h"
#include "views/rows_table.h"
#include "views/views.h"

#include <errno.h>
#include <inttypes.h>
#include <libiberty/libiberty.h>
#include <string.h>

enum { USUAL_ROWS = 20 };
enum { VALUE_ERROR = VALUE_OWN, VALUE_MEANING };

static const struct row_column columns[] = {
    ROW_THREAD_COLUMNS_FOR_PEOPLE,
    { ALWAYS, VALUE_SYMBOL, { "symbol", "Function", COLUMN_TEXT, 0 } },
    { ALWAYS, VALUE_ERROR, { "error", "Error", COLUMN_TEXT, 0 } },
    { ALWAYS, VALUE_CALLS, { "calls", "Calls", COLUMN_COUNT, 0 } },
    ROW_CALLER_COLUMNS_FOR_PEOPLE,
    { ALWAYS, VALUE_LIBRARY, { "library", "Library", COLUMN_TEXT, 2 } },
    { ALWAYS, VALUE_MEANING, { "meaning", "Meaning", COLUMN_TEXT, 1 } },
    ROW_KEY_COLUMNS_FOR_PROGRAMS,
    { BY_THREAD, VALUE_THREAD_NAME, { "thread", NULL, COLUMN_TEXT, 0 } },
    { BY_FUNCTION, VALUE_UNDERCOUNTED, { "undercounted", NULL, COLUMN_ID, 0 } },
};

/* Every architecture that records or reports has Linux's generic numbers. NULL for any other. */
static const char *error_name(uint64_t number)
{
    /* libiberty's list lacks these. */
    static const char *const others[] = { [EDQUOT] = "EDQUOT",
                                          [ECANCELED] = "ECANCELED",
                                          [EOWNERDEAD] = "EOWNERDEAD",
                                          [ENOTRECOVERABLE] = "ENOTRECOVERABLE",
                                          [EDEADLK] = "EDEADLK" };
    if (!number || number >= LENGTH_OF(others))
        return NULL;
    return others[number] ? others[number] : strerrno((int)number);
}

static struct cell own_cell(const struct row_subject *subject, unsigned value, const void *data)
{
    (void)data;
    uint64_t number = subject->row->breakdown->number;
    const char *name = error_name(number);
    if (value == VALUE_MEANING)
        return cell_text(name ? table_format(subject->table, "%s", strerror((int)number)) : NULL);
    if (name || !number)
        return cell_text(name ? table_format(subject->table, "%s", name) : "(unknown)");
    return cell_text(table_format(subject->table, "error %" PRIu64, number));
}

static struct error *show(struct report *report)
{
    const struct query *query = report->query;
    const struct profile *profile = report->profile;
    TRY(rows_require_version_2(profile, "errors"));
    unsigned keys = query->keys | BY_FUNCTION;
    bool *selected = selection_of(&query->filters, profile);
    struct rows rows = rows_of_breakdowns(profile, BREAKDOWN_ERROR, keys, selected);
    struct table table = report_table(report);
    rows_table_add_what_ran(&table, profile);
    row_cells_fill(&table, &(struct row_layout){ columns, LENGTH_OF(columns), own_cell, NULL },
                   profile, &rows, keys);
    table_sort(&table, table_find_column(&table, "calls"));
    if (!rows.count)
        rows_explain_none(&query->filters, profile, "No call failed.", &table);
    rows_free(&rows);
    free(selected);
    return sink_show_table(&report->sink, &table, USUAL_ROWS);
}

const struct view errors_view = { .keys = BY_ANY_CALL, .show = show };
