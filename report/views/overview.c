/* The default text report: why the run took as long as it did, on one screen. */
#include "profile/summary.h"
#include "views/cpu_table.h"
#include "views/views.h"

enum { LEADING_ROWS = 10, FOLLOWING_ROWS = 3, LEADING_WAITS = 5, PARKED_NAMES = 3 };

enum { WAITED_COLUMN = 0, MEAN_COLUMN = 4 };

static const struct column wait_columns[] = {
    { NULL, "Waited", COLUMN_NS, 0 },    { NULL, "Function", COLUMN_TEXT, 0 },
    { NULL, "Library", COLUMN_TEXT, 2 }, { NULL, "Calls", COLUMN_COUNT, 0 },
    { NULL, "Mean", COLUMN_NS, 1 },      { NULL, "Max", COLUMN_NS, 3 },
};

static void fill_waits(struct table *table, const struct profile *profile, const struct rows *rows,
                       size_t row_limit)
{
    table_add_columns(table, wait_columns, LENGTH_OF(wait_columns));
    for (size_t i = 0; i < rows->count && i < row_limit; i++) {
        const struct function *function = &profile->functions.items[rows->items[i].function];
        const struct figures *figures = &rows->items[i].figures;
        bool has_latency = !figures_are_mostly_unfinished(figures);
        struct cell cells[LENGTH_OF(wait_columns)] = {
            cell_integer(figures->wait_ns),
            cell_name(function->name, function->short_name),
            cell_text(function->library),
            cell_integer(figures->calls),
            has_latency && figures->timed_calls ? cell_real(figures_mean_ns(figures))
                                                : cell_empty(),
            cell_if(has_latency && figures_have_extremes(figures), figures->max_ns),
        };
        cells[WAITED_COLUMN].estimate = cells[MEAN_COLUMN].estimate =
            figures_are_estimates(figures->flags);
        table_add_row(table, cells);
    }
}

static void note_parked(struct table *table, const struct profile *profile, const struct rows *rows)
{
    char *names = NULL;
    for (size_t i = 0; i < rows->count && i < PARKED_NAMES; i++)
        append_text(&names, "%s%s %s", i ? ", " : "",
                    profile->functions.items[rows->items[i].function].short_name,
                    figure_duration((double)rows->items[i].figures.wait_ns).text);
    if (names)
        TABLE_FOOTNOTE(table, "Idle, or waiting for the rest of the run: %s.", names);
    free(names);
}

static uint64_t longest_ns(const struct rows *waits)
{
    return waits->count ? waits->items[0].figures.wait_ns : 0;
}

static struct error *write_tables(struct sink *sink, struct table *first, struct table *second)
{
    FILE *stream;
    TRY(sink_write(sink, &(struct document){ .table = first }));
    if (!second)
        return NULL;
    TRY(sink_stream(sink, &stream));
    fputc('\n', stream);
    return sink_write(sink, &(struct document){ .table = second });
}

static struct error *show_overview(struct report *report)
{
    const struct query *query = report->query;
    const struct profile *source = report->profile;
    struct profile *cpu = cpu_table_profile(&report->names, report->profile);
    struct waits waits = waits_of(source, cpu);
    struct table busy = report_table(report), waiting = report_table(report);
    size_t limit = sink_row_limit(query, waits.lead ? FOLLOWING_ROWS * 2 : LEADING_ROWS);
    size_t count = cpu_table_fill(&busy, query, cpu, NULL, limit);
    fill_waits(&waiting, source, &waits.delays, waits.lead ? LEADING_WAITS : FOLLOWING_ROWS);

    struct table *first = waits.lead ? &waiting : &busy, *second = waits.lead ? &busy : &waiting;
    if (!waits.delays.count)
        second = NULL;
    struct table *last = second ? second : first;
    cpu_table_add_headings(first, source, cpu);
    if (waits.delays.count && figures_are_mostly_unfinished(&waits.delays.items[0].figures))
        TABLE_FOOTNOTE(last,
                       "The longest wait is in calls that have not returned; --now shows them.");
    note_parked(last, source, &waits.parked);
    uint64_t wall_ns = summary_of(source, NO_INDEX).wall_ns;
    if (longest_ns(&waits.delays) > wall_ns || longest_ns(&waits.parked) > wall_ns)
        TABLE_FOOTNOTE(last, "Waits are summed over threads.");
    if (waits.preempted_ns > wall_ns / 10)
        TABLE_FOOTNOTE(last,
                       "The machine was busy: threads waited about %s in all for a processor, "
                       "which lengthens some calls.",
                       figure_duration((double)waits.preempted_ns).text);
    cpu_table_add_footnote(last, source);
    bool has_functions = !query->keys || (query->keys & BY_FUNCTION);
    cpu_table_add_naming_hint(last, &report->names, cpu, has_functions ? limit : 0);
    TABLE_FOOTNOTE(last, "More: --cpu%s, --waits, --calls, --tree, --annotate FUNCTION.",
                   count > limit ? table_format(last, " (%s rows)", figure_count(count).text) : "");
    struct error *error = write_tables(&report->sink, first, second);
    table_free(&busy);
    table_free(&waiting);
    waits_free(&waits);
    profile_free(cpu);
    return error;
}

static struct error *show(struct report *report)
{
    return cpu_table_suits(report->query, report->profile) ? show_overview(report)
                                                           : rows_view.show(report);
}

const struct view overview_view = { .needs = NEED_TREE | WANT_THREADS,
                                    .keys = BY_ANY_CALL | BY_PATH,
                                    .show = show };
