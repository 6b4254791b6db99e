#include "cli/request.h"
#include "views/rows_table.h"
#include "views/tree_table.h"

enum { USUAL_NODES = 40 };

static bool top_down;
static const char *callee;

static struct error *check(struct request *request)
{
    if (top_down && callee)
        return request_conflict("tree", "callers");
    if ((top_down || callee) && (request->keys || request->sort))
        return request_conflict(callee ? "callers" : "tree", request->keys ? "by" : "sort");
    return NULL;
}

static struct error *show(struct request *request, const bool *selected)
{
    const struct profile *profile = request->profile;
    struct tree tree =
        callee ? tree_bottom_up(profile, selected) : tree_top_down(profile, selected);
    struct table table = { 0 };
    rows_table_add_headings(&table, profile);
    if (callee)
        TABLE_FOOTNOTE(&table,
                       "Under each function are its callers, with the calls and time of the "
                       "function at the top that came by that path.");
    tree_table_fill(&table, profile, &tree, request_row_limit(request, USUAL_NODES));
    struct error *error = request_write_table(request, &table);
    table_free(&table);
    tree_free(&tree);
    return error;
}

static struct error *run(struct request *request)
{
    TRY(request_load(request, 0));
    bool *selected = request_select(request, request->profile);
    struct error *error = callee ? request_select_named(request->profile, callee, selected) : NULL;
    if (!error) {
        request_prepare(request, request->profile, NEED_SITES);
        request->subject = callee;
        error = show(request, selected);
    }
    free(selected);
    return error;
}

static const struct option_spec options[] = {
    { .name = "tree",
      .help = "the call tree, from the top down",
      .section = SECTION_VIEWS,
      .role = ROLE_VIEW,
      .programs = IN_BOTH,
      .flag = &top_down },
    { .name = "callers",
      .argument = "NAME",
      .help = "who calls a function, and by what path; NAME is a plain or mangled name or a glob",
      .section = SECTION_VIEWS,
      .role = ROLE_VIEW,
      .programs = IN_BOTH,
      .value = &callee },
    { 0 },
};

const struct feature tree_feature = { .options = options, .check = check, .run = run };
