#include "cli/request.h"
#include "profile/notices.h"
#include "symbols/name_match.h"

static const struct column columns[] = {
    { "name", "Name", COLUMN_TEXT, 0 },
    { "object", "Used by", COLUMN_TEXT, 0 },
    { "cause", "What is missing", COLUMN_TEXT, 0 },
    { "reason", "Reason", COLUMN_TEXT, 0 },
    { "mangled", NULL, COLUMN_TEXT, 0 },
};

static bool passes_filters(const struct request *request, const struct note *note)
{
    return (!request->include || name_matches(request->include, note->name, NULL)) &&
           (!request->exclude || !name_matches(request->exclude, note->name, NULL));
}

static struct error *run(struct request *request)
{
    TRY(request_load(request, WITHOUT_TREE));
    const struct profile *profile = request->profile;
    struct table table = { 0 };
    table_add_columns(&table, columns, LENGTH_OF(columns));
    bool *open = notices_open_notes(profile);
    for (size_t i = 0; i < profile->notes.count; i++) {
        const struct note *note = &profile->notes.items[i];
        if (!open[i] || !passes_filters(request, note))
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
    return request_show_table(request, &table, SIZE_MAX);
}

static const struct option_spec options[] = {
    { .name = "unseen",
      .help = "every function and program whose calls may not all have been counted",
      .section = SECTION_VIEWS,
      .role = ROLE_VIEW,
      .programs = IN_BOTH },
    { 0 },
};

const struct feature unseen_feature = { .options = options, .run = run };
