#include "cpu/allocations.h"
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

static struct error *select_sites(const struct query *query, const struct profile *profile,
                                  bool **selected)
{
    *selected = selection_of(&query->filters, profile);
    return query->subject ? selection_keep_named(profile, query->subject, *selected) : NULL;
}

static bool names_sampled_allocations(const struct query *query, const struct profile *profile)
{
    bool *selected;
    struct error *error = select_sites(query, profile, &selected);
    bool names = !error && allocations_were_sampled(profile, selected);
    error_free(error);
    free(selected);
    return names;
}

static struct error *show(struct report *report)
{
    const struct query *query = report->query;
    names_resolve(&report->names, report->profile);
    enum tree_measure measure;
    TRY(find_measure(report->query->sort, &measure));
    struct profile *stacks = NULL;
    if (query->subject && names_sampled_allocations(query, report->profile)) {
        stacks = allocations_by_stack(report->profile);
        measure = query->sort ? measure : TREE_BYTES;
    } else if (measure == TREE_TIME) {
        /* The kernel's samples say where time went, and could only guess at the rest. */
        stacks = cpu_profile_stacks(report->profile);
    }
    const struct profile *profile = stacks ? stacks : report->profile;
    bool *selected;
    struct error *error = select_sites(query, profile, &selected);
    if (!error)
        error = show_selected(report, profile, selected, measure);
    free(selected);
    profile_free(stacks);
    return error;
}

const struct view top_down_view = { .needs = NEED_TREE, .check = check, .show = show };
const struct view callers_view = { .needs = NEED_TREE, .check = check, .show = show };
