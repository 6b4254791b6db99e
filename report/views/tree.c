#include "cpu/cpu_profile.h"
#include "query/selection.h"
#include "views/rows_table.h"
#include "views/tree_table.h"
#include "views/views.h"

#include <strings.h>

enum { USUAL_NODES = 40 };

static struct error *find_measure(const char *sort, enum tree_measure *measure)
{
    static const char *const names[] = { [TREE_TIME] = "total",
                                         [TREE_CALLS] = "calls",
                                         [TREE_BYTES] = "bytes",
                                         [TREE_ERRORS] = "errors" };
    for (*measure = 0; *measure < LENGTH_OF(names); ++*measure)
        if (!sort || strcasecmp(sort, names[*measure]) == 0)
            return NULL;
    return error_new("--sort: a tree is in order of total, calls, bytes or errors, not '%s'", sort);
}

static struct error *check(const struct query *query)
{
    enum tree_measure measure;
    return find_measure(query->sort, &measure);
}

static struct error *show_selected(struct report *report, const struct profile *profile,
                                   const bool *selected, enum tree_measure measure)
{
    const char *callee = report->query->subject;
    struct tree tree =
        callee ? tree_bottom_up(profile, selected) : tree_top_down(profile, selected);
    if (measure != tree.measure)
        tree_order(&tree, measure);
    struct table table = report_table(report);
    rows_table_add_headings(&table, report->profile);
    if (callee)
        TABLE_FOOTNOTE(&table, "Under each function are its callers, with the figures of the "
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
    enum tree_measure measure;
    TRY(find_measure(report->query->sort, &measure));
    /* Samples say where time went, and could only guess at the rest. */
    struct profile *stacks = measure == TREE_TIME ? cpu_profile_stacks(report->profile) : NULL;
    const struct profile *profile = stacks ? stacks : report->profile;
    bool *selected = selection_of(&report->query->filters, profile);
    struct error *error = callee ? selection_keep_named(profile, callee, selected) : NULL;
    if (!error)
        error = show_selected(report, profile, selected, measure);
    free(selected);
    profile_free(stacks);
    return error;
}

const struct view top_down_view = { .needs = NEED_TREE, .check = check, .show = show };
const struct view callers_view = { .needs = NEED_TREE, .check = check, .show = show };
