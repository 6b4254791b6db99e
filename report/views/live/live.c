#include "views/live/live.h"

#include "base/clock.h"
#include "formats/text_table.h"
#include "profile/rows.h"
#include "profile/summary.h"
#include "query/sink.h"
#include "views/cpu_table.h"
#include "views/live/rate_table.h"
#include "views/now.h"
#include "views/rows.h"

/* Titles are padded to these, so that columns stand still while their figures change. */
enum { TIME_WIDTH = 7, COUNT_WIDTH = 10 };

static struct profile *shown_profile(const struct live *view)
{
    return view->shows_whole_run ? view->readings->whole : view->readings->change;
}

static uint64_t span_ns(const struct live *view, const struct summary *summary)
{
    return view->shows_whole_run ? summary->wall_ns : view->readings->change_ns;
}

static void sort(struct live *view)
{
    struct table *table = &view->table;
    view->sort_column = view->sort ? table_find_column(table, view->sort) : SIZE_MAX;
    if (view->sort_column == SIZE_MAX) {
        size_t share = table_find_column(table, view->usual_sort);
        view->sort_column =
            table_column_is_empty(table, share) ? table_find_column(table, "rate") : share;
    }
    table_sort(table, view->sort_column);
}

static void fill_rows(struct live *view, struct profile *profile)
{
    view->usual_sort = "Share";
    if (!cpu_table_suits(&view->query, view->readings->whole)) {
        rows_fill(&view->query, profile, NULL, &view->rows);
        return;
    }
    view->cpu = cpu_table_profile(view->names, profile);
    struct waits waits = waits_of(profile, view->cpu);
    cpu_table_fill(&view->rows, &view->query, view->cpu, &waits, SIZE_MAX);
    if (waits.lead && table_find_column(&view->rows, "Waited") != SIZE_MAX)
        view->usual_sort = "Waited";
    waits_free(&waits);
}

void live_refresh(struct live *view)
{
    const struct readings *readings = view->readings;
    /* Once the run is over, its last interval has nothing to show. */
    view->shows_whole_run =
        view->wants_whole_run || !readings->change ||
        (!readings->is_running && !summary_of(readings->change, NO_INDEX).calls);
    struct profile *profile = shown_profile(view);
    struct summary summary = summary_of(profile, NO_INDEX);

    live_free(view);
    if (profile->slow_calls.count || (load_row_needs(view->query.keys) & NEED_SITES))
        names_resolve(view->names, profile);
    else
        names_demangle(view->names, profile);
    if (profile->slow_calls.count)
        now_fill(&view->in_progress, profile, &view->query.filters, true);
    fill_rows(view, profile);
    rate_table_fill(&view->table, &view->rows, span_ns(view, &summary), view->filter);
    sort(view);
    table_truncate(&view->table, sink_row_limit(&view->query, SIZE_MAX));
}

void live_move_sort(struct live *view, bool rightwards)
{
    size_t count = view->table.columns.count, column = view->sort_column;
    do
        column = (column + (rightwards ? 1 : count - 1)) % count;
    while (column != view->sort_column && table_column_is_empty(&view->table, column));
    view->sort = view->table.columns.items[column].title;
    view->first_row = 0;
}

void live_next_grouping(struct live *view)
{
    static const unsigned cycle[] = { BY_FUNCTION, BY_LIBRARY, BY_CALLER, BY_PROCESS, BY_THREAD };
    unsigned keys = view->query.keys ? view->query.keys : BY_FUNCTION;
    view->query.keys = cycle[0];
    for (size_t i = 0; i + 1 < LENGTH_OF(cycle); i++)
        if (cycle[i] == keys)
            view->query.keys = cycle[i + 1];
    view->first_row = 0;
}

char *live_totals(const struct live *view)
{
    const struct profile *profile = shown_profile(view);
    struct summary summary = summary_of(profile, NO_INDEX);
    uint64_t span = span_ns(view, &summary), running = 0;
    ARRAY_EACH (process, view->readings->whole->processes)
        running += (process->flags & PROCESS_RUNNING) != 0;

    char *state = view->is_stale ? format_text("last seen")
                  : running      ? format_text("%s process%s running", figure_count(running).text,
                                          running == 1 ? "" : "es")
                                 : format_text("ended");
    double rate = span ? (double)summary.calls * NS_PER_SECOND / (double)span : 0;
    char *totals = format_text("%s: %s, %s calls/s %s %s", text_file_name(summary.program), state,
                               figure_count(saturating_round(rate)).text,
                               view->shows_whole_run ? "over the whole run of" : "in the last",
                               figure_duration((double)span).text);
    free(state);
    return totals;
}

char *live_settings(const struct live *view, size_t height)
{
    size_t count = table_row_count(&view->table), end = view->first_row + height;
    char *filter =
        *view->filter ? format_text(" matching \"%s\"", view->filter) : format_text("%s", "");
    char *text = count ? format_text("Rows %zu-%zu of %zu%s, sorted by %s", view->first_row + 1,
                                     end < count ? end : count, count, filter,
                                     view->table.columns.items[view->sort_column].title)
                       : format_text("No calls%s", filter);
    free(filter);
    return text;
}

static void add_visible_columns(const struct live *view, struct table *visible)
{
    for (size_t i = 0; i < view->table.columns.count; i++) {
        struct column column = view->table.columns.items[i];
        int width = column.type == COLUMN_TEXT    ? 0
                    : column.type == COLUMN_COUNT ? COUNT_WIDTH
                                                  : TIME_WIDTH;
        bool sorts = i == view->sort_column;
        const char *marked = table_format(visible, "%s%s", sorts ? "*" : "", column.title);
        column.title = table_format(visible, "%*s", width, marked);
        if (sorts || (view->shows_whole_run && i == table_find_column(&view->table, "calls")))
            column.expendable = 0;
        ARRAY_PUSH(visible->columns, column);
    }
}

static struct cell visible_cell(const struct table *table, size_t row, size_t column)
{
    const struct cell *cell = table_cell(table, row, column);
    bool is_rate = cell->kind == CELL_REAL && table->columns.items[column].type == COLUMN_COUNT;
    return is_rate && cell->real > 0 && cell->real < 1 ? cell_text("<1") : *cell;
}

static char *lines_of(const struct table *table, size_t width)
{
    char *lines = NULL;
    size_t size;
    FILE *stream = open_memstream(&lines, &size);
    if (stream) {
        text_table_write(stream, table, (struct text_style){ .width = width });
        fclose(stream);
    }
    return lines ? lines : format_text("%s", "");
}

char *live_lines(struct live *view, size_t width, size_t height)
{
    size_t count = table_row_count(&view->table), last_first = count > height ? count - height : 0;
    if (view->first_row > last_first)
        view->first_row = last_first;

    struct table visible = { 0 };
    add_visible_columns(view, &visible);
    for (size_t row = view->first_row; row < count && row < view->first_row + height; row++)
        for (size_t i = 0; i < visible.columns.count; i++)
            table_add(&visible, visible_cell(&view->table, row, i));

    char *lines = lines_of(&visible, width);
    table_free(&visible);
    return lines;
}

char *live_progress_lines(const struct live *view, size_t width, size_t height)
{
    struct table visible = { 0 };
    const struct table *all = &view->in_progress;
    table_add_columns(&visible, all->columns.items, all->columns.count);
    visible.columns.items[table_find_column(all, "duration")].title = "In progress";
    for (size_t row = 0; row < table_row_count(all) && row < height; row++)
        table_add_row(&visible, table_cell(all, row, 0));
    char *lines = lines_of(&visible, width);
    table_free(&visible);
    return lines;
}

void live_free(struct live *view)
{
    table_free(&view->table);
    table_free(&view->rows);
    profile_free(view->cpu);
    view->cpu = NULL;
    table_free(&view->in_progress);
}
