#include "cpu/cpu_profile.h"
#include "query/selection.h"
#include "views/rows_table.h"
#include "views/tree_table.h"
#include "views/views.h"

enum { USUAL_NODES = 40 };

static struct error *show_selected(struct report *report, const struct profile *profile,
                                   const bool *selected)
{
    const char *callee = report->query->subject;
    struct tree tree =
        callee ? tree_bottom_up(profile, selected) : tree_top_down(profile, selected);
    struct table table = report_table(report);
    rows_table_add_headings(&table, report->profile);
    if (callee)
        TABLE_FOOTNOTE(&table,
                       "Under each function are its callers, with the calls and time of the "
                       "function at the top that came by that path.");
    tree_table_fill(&table, profile, &tree, sink_row_limit(report->query, USUAL_NODES));
    struct error *error = sink_write_table(&report->sink, &table);
    tree_free(&tree);
    return error;
}

static struct error *show(struct report *report)
{
    const char *callee = report->query->subject;
    names_resolve(&report->names, report->profile);
    struct profile *stacks = cpu_profile_stacks(report->profile);
    const struct profile *profile = stacks ? stacks : report->profile;
    bool *selected = selection_of(&report->query->filters, profile);
    struct error *error = callee ? selection_keep_named(profile, callee, selected) : NULL;
    if (!error)
        error = show_selected(report, profile, selected);
    free(selected);
    profile_free(stacks);
    return error;
}

const struct view top_down_view = { .needs = NEED_TREE, .fixed_rows = true, .show = show };
const struct view callers_view = { .needs = NEED_TREE, .fixed_rows = true, .show = show };
