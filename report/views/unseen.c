#include "profile/notices.h"
#include "symbols/name_match.h"
#include "views/views.h"

static const struct column columns[] = {
    { "name", "Name", COLUMN_TEXT, 0 },
    { "object", "Object", COLUMN_TEXT, 0 },
    { "cause", "What is missing", COLUMN_TEXT, 0 },
    { "reason", "Reason", COLUMN_TEXT, 0 },
    { "mangled", NULL, COLUMN_TEXT, 0 },
};

static bool passes_filters(const struct filters *filters, const struct note *note)
{
    return (!filters->include || name_matches(filters->include, note->name, NULL)) &&
           (!filters->exclude || !name_matches(filters->exclude, note->name, NULL));
}

static struct error *show(struct report *report)
{
    const struct profile *profile = report->profile;
    struct table table = report_table(report);
    table_add_columns(&table, columns, LENGTH_OF(columns));
    bool *open = notices_open_notes(profile);
    for (size_t i = 0; i < profile->notes.count; i++) {
        const struct note *note = &profile->notes.items[i];
        if (!open[i] || !passes_filters(&report->query->filters, note))
            continue;
        table_add(&table, cell_text(note->short_name));
        table_add(
            &table,
            cell_text(note->object == NO_INDEX ? NULL : profile->objects.items[note->object].name));
        table_add(&table, cell_text(notices_cause(note)));
        table_add(&table, cell_text(note->reason));
        table_add(&table, cell_text(note->name));
    }
    free(open);
    table_sort(&table, 0);
    if (!table_row_count(&table))
        TABLE_FOOTNOTE(&table, "No function or program is known to have been missed.");
    return sink_show_table(&report->sink, &table, SIZE_MAX);
}

const struct view unseen_view = { .needs = NEED_FIGURES, .show = show };
