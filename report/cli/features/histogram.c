#include "cli/request.h"
#include "views/histogram_table.h"

enum { USUAL_FUNCTIONS = 3 };

static const char *name;

static struct error *check(struct request *request)
{
    if (name && (request->keys || request->sort))
        return request_conflict("histogram", request->keys ? "by" : "sort");
    return NULL;
}

/* Returns how many functions with a histogram that leaves out. */
static size_t keep_timed_rows(struct rows *rows, size_t limit)
{
    size_t kept = 0, left_out = 0;
    ARRAY_EACH (row, *rows) {
        if (figures_have_quantiles(&row->figures) && kept < limit) {
            rows->items[kept++] = *row;
        } else {
            left_out += figures_have_quantiles(&row->figures);
            figures_free(&row->figures);
        }
    }
    rows->count = kept;
    return left_out;
}

static struct error *show(struct request *request, struct rows *rows)
{
    size_t left_out = keep_timed_rows(rows, request_row_limit(request, USUAL_FUNCTIONS));
    if (!rows->count)
        return error_new("calls of '%s' were counted, but their durations were not recorded", name);
    struct table table = { 0 };
    histogram_table_fill(&table, request->profile, rows);
    if (left_out)
        TABLE_FOOTNOTE(&table, "%s more function%s left out; --top all shows every one.",
                       figure_count(left_out).text, text_plural(left_out));
    struct error *error = request_write_table(request, &table);
    table_free(&table);
    return error;
}

static struct error *run(struct request *request)
{
    TRY(request_load(request, WITHOUT_TREE));
    bool *selected = request_select(request, request->profile);
    struct error *error = request_select_named(request->profile, name, selected);
    if (!error) {
        struct rows rows = rows_group(request->profile, BY_FUNCTION, selected);
        request->subject = name;
        error = show(request, &rows);
        rows_free(&rows);
    }
    free(selected);
    return error;
}

static const struct option_spec options[] = {
    { .name = "histogram",
      .argument = "NAME",
      .help = "how long a function's calls took",
      .section = SECTION_VIEWS,
      .role = ROLE_VIEW,
      .programs = IN_BOTH,
      .value = &name },
    { 0 },
};

const struct feature histogram_feature = { .options = options, .check = check, .run = run };
