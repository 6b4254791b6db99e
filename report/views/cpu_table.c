#include "views/cpu_table.h"

#include "cpu/cpu_profile.h"
#include "profile/samples.h"
#include "query/selection.h"
#include "views/rows_table.h"

/* The table of calls has most of the cells already, under the name `from`. */
enum origin { COPIED, PROCESSOR_TIME, IF_COUNTED, LATENCY, WAITED, HOT_PLACE, HOT_FILE, HOT_LINE };

static const struct layout_entry {
    const char *from;
    enum origin origin;
    bool is_fixed; /* programs get it even where the rows have no such cell */
    struct column column;
} layout[] = {
    { "self_percent", PROCESSOR_TIME, true, { NULL, "Share", COLUMN_PERCENT, 0 } },
    { "self_ns", PROCESSOR_TIME, true, { NULL, "CPU", COLUMN_NS, 0 } },
    { "symbol", WAITED, false, { NULL, "Waited", COLUMN_NS, 0 } },
    { "run", COPIED, false, { NULL, "Run", COLUMN_ID, 0 } },
    { "pid", COPIED, false, { NULL, "PID", COLUMN_ID, 0 } },
    { "tid", COPIED, false, { NULL, "TID", COLUMN_ID, 0 } },
    { "thread", COPIED, false, { NULL, "Thread", COLUMN_TEXT, 0 } },
    { "program", COPIED, false, { NULL, "Program", COLUMN_TEXT, 0 } },
    { "symbol", COPIED, true, { "symbol", "Function", COLUMN_TEXT, 0 } },
    { "library", COPIED, true, { "library", "Library", COLUMN_TEXT, 0 } },
    { "self_ns", PROCESSOR_TIME, true, { "cpu_ns", NULL, COLUMN_NS, 0 } },
    { "self_percent", PROCESSOR_TIME, true, { "cpu_percent", NULL, COLUMN_PERCENT, 0 } },
    { "caller", COPIED, false, { NULL, "Caller", COLUMN_TEXT, 0 } },
    { "Site", COPIED, false, { NULL, "Site", COLUMN_TEXT, 0 } },
    { "symbol", HOT_PLACE, false, { NULL, "Hottest line", COLUMN_TEXT, 3 } },
    { "calls", IF_COUNTED, true, { "calls", "Calls", COLUMN_COUNT, 0 } },
    { "mean_ns", LATENCY, false, { "mean_ns", "Mean", COLUMN_NS, 1 } },
    { "p99_ns", LATENCY, false, { "p99_ns", "p99", COLUMN_NS, 4 } },
    { "max_ns", LATENCY, false, { "max_ns", "Max", COLUMN_NS, 5 } },
    { "mangled", COPIED, false, { "mangled", NULL, COLUMN_TEXT, 0 } },
    { "caller", COPIED, false, { "caller", NULL, COLUMN_TEXT, 0 } },
    { "file", COPIED, false, { "file", NULL, COLUMN_TEXT, 0 } },
    { "line", COPIED, false, { "line", NULL, COLUMN_ID, 0 } },
    { "symbol", HOT_FILE, false, { "file", NULL, COLUMN_TEXT, 0 } },
    { "symbol", HOT_LINE, false, { "line", NULL, COLUMN_ID, 0 } },
    { "run", COPIED, false, { "run", NULL, COLUMN_ID, 0 } },
    { "pid", COPIED, false, { "pid", NULL, COLUMN_ID, 0 } },
    { "tid", COPIED, false, { "tid", NULL, COLUMN_ID, 0 } },
    { "thread", COPIED, false, { "thread", NULL, COLUMN_TEXT, 0 } },
    { "program", COPIED, false, { "program", NULL, COLUMN_TEXT, 0 } },
    { "estimated", COPIED, false, { "estimated", NULL, COLUMN_ID, 0 } },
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

struct filler {
    struct table *table;
    unsigned keys;
    const struct waits *waits;
    struct source_line *hottest;
};

static bool is_shown(const struct filler *filler, const struct layout_entry *entry, size_t source)
{
    if (entry->origin == LATENCY)
        return filler->keys & BY_FUNCTION;
    if (entry->origin == WAITED)
        return filler->waits && filler->keys == BY_FUNCTION;
    if (entry->origin >= HOT_PLACE)
        return (filler->keys & BY_FUNCTION) && !(filler->keys & BY_CALLER);
    return entry->is_fixed || source != SIZE_MAX;
}

static struct cell waited_cell(const struct waits *waits, uint32_t function)
{
    ARRAY_EACH (row, waits->delays)
        if (row->function == function)
            return cell_integer(row->figures.wait_ns);
    return cell_empty();
}

static struct cell make_cell(const struct filler *filler, const struct row *row, enum origin origin,
                             struct cell cell)
{
    const struct source_line *hottest = &filler->hottest[row->function];
    switch (origin) {
    case PROCESSOR_TIME:
        /* All processor times are estimates, as a footnote says once. */
        cell.estimate = false;
        return cell;
    case LATENCY:
        cell.estimate = figures_are_estimates(row->figures.flags & ~FIGURES_TIME_SHARED);
        return cell;
    case IF_COUNTED:
        return cell_if_known(cell.integer);
    case WAITED:
        return waited_cell(filler->waits, row->function);
    case HOT_PLACE:
        return hottest->line ? cell_text(table_format(filler->table, "%s:%u",
                                                      text_file_name(hottest->file), hottest->line))
                             : cell_empty();
    case HOT_FILE:
        return cell_text(hottest->file);
    case HOT_LINE:
        return cell_if_known(hottest->line);
    default:
        return cell;
    }
}

static void fill_rows(struct filler *filler, const struct profile *cpu, const struct rows *rows)
{
    struct table calls = { 0 }, *table = filler->table;
    rows_table_fill(&calls, cpu, rows, filler->keys);
    table->strings = calls.strings;
    calls.strings = (struct string_pool){ 0 };
    size_t sources[LENGTH_OF(layout)];
    for (size_t i = 0; i < LENGTH_OF(layout); i++) {
        sources[i] = table_find_column(&calls, layout[i].from);
        if (is_shown(filler, &layout[i], sources[i]))
            table_add_columns(table, &layout[i].column, 1);
    }
    for (size_t row = 0; row < rows->count; row++) {
        for (size_t i = 0; i < LENGTH_OF(layout); i++) {
            if (!is_shown(filler, &layout[i], sources[i]))
                continue;
            struct cell cell =
                sources[i] == SIZE_MAX ? cell_empty() : *table_cell(&calls, row, sources[i]);
            table_add(table, make_cell(filler, &rows->items[row], layout[i].origin, cell));
        }
    }
    table_free(&calls);
}

size_t cpu_table_fill(struct table *table, const struct query *query, struct profile *cpu,
                      const struct waits *waits, size_t row_limit)
{
    unsigned keys = rows_full_keys(query->keys ? query->keys : BY_FUNCTION);
    if (keys & BY_SITE)
        cpu_profile_make_lines_sites(cpu);
    bool *selected = selection_of(&query->filters, cpu);
    struct rows rows = rows_group(cpu, keys, selected), shown = rows;
    size_t count = rows.count;
    if (shown.count > row_limit)
        shown.count = row_limit;
    /* A function that was only counted, and that no sample hit, took no time to speak of. */
    ARRAY_EACH (row, shown)
        row->figures.flags |= FIGURES_TIMED;
    struct filler filler = { table, keys, waits, cpu_profile_hottest_lines(cpu) };
    fill_rows(&filler, cpu, &shown);
    free(filler.hottest);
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

static uint64_t peak_bytes_of(const struct profile *profile)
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
    struct summary charged = summary_of(cpu, NO_INDEX);
    uint64_t peak_bytes = peak_bytes_of(source);
    rows_table_add_what_ran(table, source);
    TABLE_HEADING(
        table, "Processor time: %s. Peak memory: %s. Profiling added %s (%s), left out here.",
        figure_duration((double)charged.total_ns).text,
        peak_bytes ? figure_bytes(peak_bytes).text : "unknown",
        figure_percent(
            charged.total_ns ? 100 * (double)charged.overhead_ns / (double)charged.total_ns : 0)
            .text,
        figure_duration((double)charged.overhead_ns).text);
    rows_table_add_settings(table, source);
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
