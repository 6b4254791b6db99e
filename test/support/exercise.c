#include "support/exercise.h"

#include "files/saved.h"
#include "formats/csv_table.h"
#include "formats/text_table.h"
#include "formats/trace.h"
#include "profile/notices.h"
#include "query/selection.h"
#include "views/histogram_table.h"
#include "views/rows_table.h"
#include "views/tree_table.h"
#include "views/views.h"

#include <string.h>

static void require(bool holds, const char *claim)
{
    if (!holds) {
        fprintf(stderr, "not true: %s\n", claim);
        abort();
    }
}

static void write_and_free(FILE *stream, struct table *table)
{
    csv_table_write(stream, table);
    text_table_write(stream, table, (struct text_style){ .width = 60 });
    table_free(table);
}

static void write_rows(FILE *stream, const struct profile *profile, unsigned keys)
{
    struct summary summary = summary_of(profile, NO_INDEX);
    struct rows rows = rows_group(profile, keys, NULL);
    struct figures sum = { 0 };
    ARRAY_EACH (row, rows)
        figures_add(&sum, &row->figures);
    require(sum.calls == summary.calls && sum.self_ns == summary.profiled_ns, "rows add up");
    figures_free(&sum);

    struct table table = { 0 };
    rows_table_add_headings(&table, profile);
    rows_table_fill(&table, profile, &rows, keys);
    write_and_free(stream, &table);
    if (keys == BY_FUNCTION && rows.count && rows.items[0].figures.timed_calls) {
        histogram_table_fill(&table, profile, &(struct rows){ .items = rows.items, .count = 1 });
        write_and_free(stream, &table);
    }
    rows_free(&rows);
}

static void write_tree(FILE *stream, const struct profile *profile, struct tree tree)
{
    struct summary summary = summary_of(profile, NO_INDEX);
    require(tree.items[0].calls == summary.calls && tree.items[0].total_ns == summary.profiled_ns,
            "the tree adds up");
    struct table table = { 0 };
    tree_table_fill(&table, profile, &tree, 10);
    write_and_free(stream, &table);
    tree_free(&tree);
}

/* Text to free. */
static char *report_everything(const struct profile *profile)
{
    char *text;
    size_t size;
    FILE *stream = open_memstream(&text, &size);
    write_rows(stream, profile, BY_FUNCTION);
    write_rows(stream, profile, BY_LIBRARY);
    write_rows(stream, profile, BY_SITE | BY_THREAD | BY_RUN);
    write_tree(stream, profile, tree_top_down(profile, NULL));
    write_tree(stream, profile, tree_bottom_up(profile, NULL));
    struct notices notices = notices_of(profile);
    ARRAY_EACH (sentence, notices)
        text_write_clean(stream, *sentence);
    notices_free(&notices);
    fclose(stream);
    require(!strchr(text, '\033'), "no escape reaches the terminal");
    return text;
}

static struct profile *save_and_read(const struct profile *profile)
{
    char *bytes;
    size_t size;
    FILE *stream = open_memstream(&bytes, &size);
    require(!saved_write_stream(profile, stream), "it can be saved");
    fclose(stream);
    struct profile *copy = profile_new(profile->detail);
    require(!saved_parse(copy, bytes, size, 0), "what was saved can be read");
    free(bytes);
    return copy;
}

/* A view may refuse a profile that lacks what it shows. */
static void show_details(struct profile *profile)
{
    /* A lock, a constructor or a place with no name would have its binary opened. */
    ARRAY_EACH (lock, profile->breakdowns)
        if ((lock->kind == BREAKDOWN_LOCK || lock->kind == BREAKDOWN_SPAN) && !*lock->text)
            lock->text = string_pool_intern(&profile->strings, "lock");
    ARRAY_EACH (place, profile->places)
        if (!place->source.mangled)
            place->source =
                profile_copy_source(profile, &(struct site_source){ .mangled = "main" });
    static const struct {
        const struct view *view;
        unsigned keys;
    } views[] = { { &overview_view, 0 },     { &cpu_view, BY_SITE | BY_THREAD },
                  { &top_down_view, 0 },     { &sizes_view, 0 },
                  { &errors_view, BY_SITE }, { &waits_view, 0 },
                  { &waits_view, BY_LOCK },  { &rows_view, BY_PATH },
                  { &slowest_view, 0 },      { &now_view, 0 },
                  { &callers_view, 0 } };
    char *text;
    size_t size;
    FILE *stream = open_memstream(&text, &size);
    struct query query = { 0 };
    struct report report = { .query = &query,
                             .profile = profile,
                             .names.query = &query,
                             .sink = { &query, &report.names, stream, { 0 } } };
    for (size_t i = 0; i < LENGTH_OF(views); i++) {
        query.keys = views[i].keys;
        query.subject = views[i].view == &sizes_view || views[i].view == &callers_view ? "*" : NULL;
        error_free(views[i].view->show(&report));
    }
    names_free(&report.names);
    bool *selected = selection_of(&query.filters, profile);
    trace_write(stream, profile, selected);
    free(selected);
    fclose(stream);
    require(!strchr(text, '\033'), "no escape reaches the terminal");
    free(text);
}

void exercise_profile(struct profile *profile)
{
    for (uint32_t i = 0; i < profile->sites.count; i++)
        if (!profile->sites.items[i].source.mangled)
            profile_set_source(profile, i, &(struct site_source){ .mangled = i % 2 ? "a" : "b" });
    struct profile *copy = save_and_read(profile);
    char *before = report_everything(profile), *after = report_everything(copy);
    require(strcmp(before, after) == 0, "a saved profile reports the same");
    free(before);
    free(after);
    show_details(copy);

    profile_merge(copy, profile, 0);
    profile_subtract(copy, profile);
    free(report_everything(copy));
    profile_free(copy);
}
