#include "views/cpu_table.h"

#include "cpu/cpu_profile.h"
#include "profile/samples.h"
#include "query/selection.h"
#include "views/row_cells.h"
#include "views/rows_table.h"

#include <string.h>

enum {
    VALUE_CHARGED = VALUE_OWN,
    VALUE_CHARGED_SHARE,
    VALUE_WAITED,
    VALUE_ANY_SYMBOL,
    VALUE_ANY_LIBRARY,
    VALUE_COUNTED,
    VALUE_HOT_PLACE,
    VALUE_HOT_FILE,
    VALUE_HOT_LINE,
};

static const struct row_column columns[] = {
    { ALWAYS, VALUE_CHARGED_SHARE, { NULL, "Share", COLUMN_PERCENT, 0 } },
    { ALWAYS, VALUE_CHARGED, { NULL, "CPU", COLUMN_NS, 0 } },
    { BY_FUNCTION, VALUE_WAITED, { NULL, "Waited", COLUMN_NS, 0 } },
    ROW_THREAD_COLUMNS_FOR_PEOPLE,
    { ALWAYS, VALUE_ANY_SYMBOL, { "symbol", "Function", COLUMN_TEXT, 0 } },
    { ALWAYS, VALUE_ANY_LIBRARY, { "library", "Library", COLUMN_TEXT, 0 } },
    { ALWAYS, VALUE_CHARGED, { "cpu_ns", NULL, COLUMN_NS, 0 } },
    { ALWAYS, VALUE_CHARGED_SHARE, { "cpu_percent", NULL, COLUMN_PERCENT, 0 } },
    ROW_CALLER_COLUMNS_FOR_PEOPLE,
    { BY_FUNCTION, VALUE_HOT_PLACE, { NULL, "Hottest line", COLUMN_TEXT, 3 } },
    { ALWAYS, VALUE_COUNTED, { "calls", "Calls", COLUMN_COUNT, 0 } },
    { BY_FUNCTION, VALUE_MEAN, { "mean_ns", "Mean", COLUMN_NS, 1 } },
    { BY_FUNCTION, VALUE_P99, { "p99_ns", "p99", COLUMN_NS, 4 } },
    { BY_FUNCTION, VALUE_MAX, { "max_ns", "Max", COLUMN_NS, 5 } },
    { BY_FUNCTION, VALUE_HOT_FILE, { "file", NULL, COLUMN_TEXT, 0 } },
    { BY_FUNCTION, VALUE_HOT_LINE, { "line", NULL, COLUMN_ID, 0 } },
    ROW_KEY_COLUMNS_FOR_PROGRAMS,
    { BY_THREAD, VALUE_THREAD_NAME, { "thread", NULL, COLUMN_TEXT, 0 } },
    { BY_FUNCTION, VALUE_UNDERCOUNTED, { "undercounted", NULL, COLUMN_ID, 0 } },
};

bool cpu_table_suits(const struct query *query, const struct profile *profile)
{
    unsigned keys = BY_FUNCTION | BY_LIBRARY | BY_PROCESS | BY_THREAD | BY_RUN;
    if (query->sort || filters_given(&query->filters) || (query->keys & ~keys))
        return false;
    /* A recording that was narrowed to some calls, or that only counted, was made to see those. */
    ARRAY_EACH (process, profile->processes)
        if (*process->include || process->mode == REC_MODE_COUNT)
            return false;
    return cpu_profile_is_possible(profile);
}

struct profile *cpu_table_profile(struct names *names, struct profile *source)
{
    names_resolve_cpu(names, source);
    return cpu_profile_charged(source);
}

struct extras {
    const struct waits *waits;
    struct source_line *hottest;
};

static struct cell waited_cell(const struct waits *waits, uint32_t function)
{
    ARRAY_EACH (row, waits->delays)
        if (row->function == function)
            return cell_integer(row->figures.wait_ns);
    return cell_empty();
}

/* Processor times are all estimates, so a footnote says so and they carry no mark. */
static struct cell own_cell(const struct row_subject *subject, unsigned value, const void *data)
{
    const struct extras *extras = data;
    const struct row *row = subject->row;
    const struct source_line *hottest = &extras->hottest[row->function];
    const struct function *function = subject->function;
    switch (value) {
    case VALUE_CHARGED:
        return cell_integer(row->figures.self_ns);
    case VALUE_CHARGED_SHARE:
        return cell_real(summary_share(subject->summary, row->figures.self_ns));
    case VALUE_WAITED:
        return waited_cell(extras->waits, row->function);
    case VALUE_ANY_SYMBOL:
        return subject->keys & BY_FUNCTION ? cell_name(function->name, function->short_name)
                                           : cell_empty();
    case VALUE_ANY_LIBRARY:
        if ((subject->keys & BY_CODE) == BY_LIBRARY && !*function->library)
            return cell_text("(unknown)");
        return cell_text(subject->keys & BY_CODE ? function->library : NULL);
    case VALUE_COUNTED:
        return row->figures.calls ? row_calls_cell(subject) : cell_empty();
    case VALUE_HOT_PLACE:
        return hottest->line ? cell_text(table_format(subject->table, "%s:%u",
                                                      text_file_name(hottest->file), hottest->line))
                             : cell_empty();
    case VALUE_HOT_FILE:
        return cell_text(hottest->file);
    default:
        return cell_if_known(hottest->line);
    }
}

static void fill_rows(struct table *table, const struct profile *cpu, const struct rows *rows,
                      unsigned keys, const struct waits *waits)
{
    struct row_column shown[LENGTH_OF(columns)];
    struct extras extras = { waits, cpu_profile_hottest_lines(cpu) };
    struct row_layout layout = { shown, 0, own_cell, &extras };
    for (size_t i = 0; i < LENGTH_OF(columns); i++) {
        unsigned value = columns[i].value;
        if (value == VALUE_WAITED ? waits && keys == BY_FUNCTION
                                  : value < VALUE_HOT_PLACE || !(keys & BY_CALLER))
            shown[layout.column_count++] = columns[i];
    }
    row_cells_fill(table, &layout, cpu, rows, keys);
    free(extras.hottest);
}

size_t cpu_table_fill(struct table *table, const struct query *query, struct profile *cpu,
                      const struct waits *waits, size_t row_limit)
{
    unsigned keys = rows_full_keys(query->keys ? query->keys : BY_FUNCTION);
    if (keys & BY_SITE)
        cpu_profile_make_lines_sites(cpu);
    bool *selected = selection_of(&query->filters, cpu);
    struct rows rows = rows_group(cpu, keys, selected), shown = rows;
    /* These only called what did the work, or were only counted. */
    while (shown.count && !shown.items[shown.count - 1].figures.self_ns &&
           !shown.items[shown.count - 1].figures.timed_calls)
        shown.count--;
    size_t count = shown.count;
    if (shown.count > row_limit)
        shown.count = row_limit;
    /* Samples play no part in the latencies. */
    ARRAY_EACH (row, shown)
        row->figures.flags &= ~FIGURES_TIME_SHARED;
    fill_rows(table, cpu, &shown, keys, waits);
    rows_free(&rows);
    free(selected);
    return count;
}

static struct index_key row_key(const struct profile *profile, const struct row *row, unsigned keys)
{
    const char *library = profile->functions.items[row->function].library;
    return (struct index_key){
        keys & BY_LIBRARY ? (uintptr_t)library : 0,
        index_pair(keys & BY_RUN ? row->run : 0, keys & BY_PROCESS ? row->process : 0),
        keys & BY_THREAD ? profile->threads.items[row->thread].tid : 0,
    };
}

void cpu_table_rank(struct rows *rows, const struct profile *cpu, unsigned keys)
{
    keys = rows_full_keys(keys);
    struct index_map places = { 0 };
    for (size_t i = 0; i < rows->count; i++)
        index_map_intern(&places, row_key(cpu, &rows->items[i], keys), i);
    struct rows heaviest = rows_group(cpu, keys, NULL), ranked = { 0 };
    bool *is_ranked = allocate(rows->count, sizeof *is_ranked);
    ARRAY_EACH (row, heaviest) {
        uint32_t place = index_map_find(&places, row_key(cpu, row, keys));
        if (place != NO_INDEX) {
            ARRAY_PUSH(ranked, rows->items[place]);
            is_ranked[place] = true;
        }
    }
    for (size_t i = 0; i < rows->count; i++)
        if (!is_ranked[i])
            ARRAY_PUSH(ranked, rows->items[i]);
    free(rows->items);
    *rows = ranked;
    free(is_ranked);
    rows_free(&heaviest);
    index_map_free(&places);
}

uint64_t cpu_table_peak_bytes(const struct profile *profile)
{
    uint64_t without_profiler = 0, with_profiler = 0;
    ARRAY_EACH (process, profile->processes)
        if (process->peak_bytes > without_profiler)
            without_profiler = process->peak_bytes;
    ARRAY_EACH (run, profile->runs)
        if (run->peak_bytes > with_profiler)
            with_profiler = run->peak_bytes;
    return without_profiler ? without_profiler : with_profiler;
}

void cpu_table_add_headings(struct table *table, const struct profile *source,
                            const struct profile *cpu)
{
    /* In a shorter run our cost is that of starting, and its share says nothing of longer ones. */
    enum { SHORT_RUN_NS = 20000000 };
    struct summary charged = summary_of(cpu, NO_INDEX);
    uint64_t peak_bytes = cpu_table_peak_bytes(source);
    rows_table_add_what_ran(table, source);
    const char *share = "";
    if (charged.total_ns >= SHORT_RUN_NS)
        share = table_format(
            table, " (%s)",
            figure_percent(100 * (double)charged.overhead_ns / (double)charged.total_ns).text);
    TABLE_HEADING(table,
                  "Processor time: %s. Peak memory: %s. Profiling added %s%s, left out here.",
                  figure_duration((double)charged.total_ns).text,
                  peak_bytes ? figure_bytes(peak_bytes).text : "unknown",
                  figure_duration((double)charged.overhead_ns).text, share);
    rows_table_add_settings(table, source);
}

static int compare_heaviest_first(const void *left, const void *right)
{
    const struct row *a = left, *b = right;
    return (a->figures.self_ns < b->figures.self_ns) - (a->figures.self_ns > b->figures.self_ns);
}

void cpu_table_add_naming_hint(struct table *table, struct names *names, const struct profile *cpu,
                               size_t row_limit)
{
    enum { SLIGHT_PARTS = 25 }; /* a row below one part in this many is not worth a debug file */
    struct rows rows = { .items = allocate(cpu->functions.count, sizeof *rows.items),
                         .count = cpu->functions.count };
    ARRAY_EACH (context, cpu->contexts) {
        struct row *row = &rows.items[context->function];
        row->function = context->function;
        row->figures.self_ns = saturating_sum(row->figures.self_ns, context->figures.self_ns);
    }
    qsort(rows.items, rows.count, sizeof *rows.items, compare_heaviest_first);
    uint64_t least_ns = summary_of(cpu, NO_INDEX).total_ns / SLIGHT_PARTS;
    ARRAY(const char *) stripped = { 0 };
    for (size_t i = 0; i < rows.count && i < row_limit && rows.items[i].figures.self_ns > least_ns;
         i++) {
        const struct function *function = &cpu->functions.items[rows.items[i].function];
        bool is_new = strstr(function->mangled, "+0x") && *function->mangled != '(';
        ARRAY_EACH (library, stripped)
            is_new &= strcmp(*library, function->library) != 0;
        if (is_new)
            ARRAY_PUSH(stripped, function->library);
    }
    char *hint = names_take_stripped_hint(names, stripped.items, stripped.count);
    if (hint)
        TABLE_FOOTNOTE(table, "%s.", hint);
    free(hint);
    ARRAY_FREE(stripped);
    rows_free(&rows);
}

void cpu_table_add_footnote(struct table *table, const struct profile *source)
{
    enum sampling sampling = SAMPLING_NONE;
    ARRAY_EACH (run, source->runs)
        if (run->sampling > sampling)
            sampling = run->sampling;
    static const char *const ways[] = {
        [SAMPLING_NONE] = "run the command under auditprof, which samples it",
        [SAMPLING_OFF] = "leave out --cpu-samples off",
        [SAMPLING_REFUSED] =
            "allow perf_event_open: sysctl kernel.perf_event_paranoid=1, or CAP_PERFMON",
        [SAMPLING_USER] = "get more samples with --repeat or --cpu-samples",
        [SAMPLING_ALL] = "get more samples with --repeat or --cpu-samples",
    };
    if (!samples_suffice(source))
        TABLE_FOOTNOTE(table, "To name own code, %s.", ways[sampling]);
    else
        TABLE_FOOTNOTE(table, "Times are from %s samples%s.",
                       figure_count(samples_count(source)).text,
                       sampling == SAMPLING_USER
                           ? "; sysctl kernel.perf_event_paranoid=1 would sample the kernel too"
                           : "");
}
