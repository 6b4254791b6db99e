#include "views/rows_table.h"

/* One row, and all that its cells are made from. */
struct subject {
    struct table *table;
    const struct summary *summary;
    const struct row *row;
    const struct function *function;
    const struct site_source *source;
    const struct process *process;
    const struct thread *thread;
    unsigned keys;
};

enum value {
    VALUE_SYMBOL,
    VALUE_MANGLED,
    VALUE_LIBRARY,
    VALUE_CALLER,
    VALUE_CALLER_LIBRARY,
    VALUE_FILE,
    VALUE_LINE,
    VALUE_ADDRESS,
    VALUE_PLACE,
    VALUE_ROUTE,
    VALUE_RUN,
    VALUE_PID,
    VALUE_TID,
    VALUE_THREADS,
    VALUE_PROGRAM,
    VALUE_REMARKS,
    VALUE_RUNS,
    VALUE_ESTIMATED,
    VALUE_INLINED,
    VALUE_UNFINISHED,
    VALUE_CALLS,
    /* Times from here on. */
    VALUE_SELF_SHARE,
    VALUE_TOTAL_SHARE,
    VALUE_TOTAL,
    VALUE_SELF,
    /* Of returned calls from here on. */
    VALUE_MEAN,
    VALUE_MIN,
    VALUE_P50,
    VALUE_P90,
    VALUE_P99,
    VALUE_MAX,
};

enum { ALWAYS = 0, BY_CODE = BY_FUNCTION | BY_LIBRARY };

/* The first columns for programs are fixed, so people get their own copy of some later ones. */
static const struct layout_entry {
    unsigned shown_by; /* any of these keys */
    enum value value;
    struct column column;
} layout[] = {
    { ALWAYS, VALUE_SELF_SHARE, { NULL, "Share", COLUMN_PERCENT, 0 } },
    { BY_RUN, VALUE_RUN, { NULL, "Run", COLUMN_ID, 0 } },
    { BY_PROCESS, VALUE_PID, { NULL, "PID", COLUMN_ID, 0 } },
    { BY_THREAD, VALUE_TID, { NULL, "TID", COLUMN_ID, 0 } },
    { BY_PROCESS, VALUE_PROGRAM, { NULL, "Program", COLUMN_TEXT, 0 } },
    { BY_FUNCTION, VALUE_SYMBOL, { "symbol", "Function", COLUMN_TEXT, 0 } },
    { BY_CODE, VALUE_LIBRARY, { "library", "Library", COLUMN_TEXT, 4 } },
    { BY_CALLER, VALUE_CALLER, { NULL, "Caller", COLUMN_TEXT, 0 } },
    { BY_SITE, VALUE_PLACE, { NULL, "Site", COLUMN_TEXT, 0 } },
    { ALWAYS, VALUE_CALLS, { "calls", "Calls", COLUMN_COUNT, 0 } },
    { ALWAYS, VALUE_TOTAL, { "total_ns", "Total", COLUMN_NS, 2 } },
    { ALWAYS, VALUE_SELF, { "self_ns", "Self", COLUMN_NS, 0 } },
    { ALWAYS, VALUE_MEAN, { "mean_ns", "Mean", COLUMN_NS, 1 } },
    { ALWAYS, VALUE_MIN, { "min_ns", "Min", COLUMN_NS, 9 } },
    { ALWAYS, VALUE_P50, { "p50_ns", "p50", COLUMN_NS, 7 } },
    { ALWAYS, VALUE_P90, { "p90_ns", "p90", COLUMN_NS, 8 } },
    { ALWAYS, VALUE_P99, { "p99_ns", "p99", COLUMN_NS, 5 } },
    { ALWAYS, VALUE_MAX, { "max_ns", "Max", COLUMN_NS, 6 } },
    { BY_FUNCTION, VALUE_REMARKS, { NULL, "Note", COLUMN_TEXT, 0 } },
    { BY_FUNCTION, VALUE_MANGLED, { "mangled", NULL, COLUMN_TEXT, 0 } },
    { BY_CALLER, VALUE_CALLER, { "caller", NULL, COLUMN_TEXT, 0 } },
    { BY_CALLER, VALUE_CALLER_LIBRARY, { "caller_library", NULL, COLUMN_TEXT, 0 } },
    { BY_SITE, VALUE_FILE, { "file", NULL, COLUMN_TEXT, 0 } },
    { BY_SITE, VALUE_LINE, { "line", NULL, COLUMN_ID, 0 } },
    { BY_SITE, VALUE_ADDRESS, { "address", NULL, COLUMN_ADDRESS, 0 } },
    { BY_CALLER, VALUE_ROUTE, { "route", NULL, COLUMN_TEXT, 0 } },
    { BY_RUN, VALUE_RUN, { "run", NULL, COLUMN_ID, 0 } },
    { BY_PROCESS, VALUE_PID, { "pid", NULL, COLUMN_ID, 0 } },
    { BY_THREAD, VALUE_TID, { "tid", NULL, COLUMN_ID, 0 } },
    { BY_THREAD, VALUE_THREADS, { "threads", "Threads", COLUMN_COUNT, 3 } },
    { BY_PROCESS, VALUE_PROGRAM, { "program", NULL, COLUMN_TEXT, 0 } },
    { ALWAYS, VALUE_SELF_SHARE, { "self_percent", NULL, COLUMN_PERCENT, 0 } },
    { ALWAYS, VALUE_TOTAL_SHARE, { "total_percent", NULL, COLUMN_PERCENT, 0 } },
    { ALWAYS, VALUE_UNFINISHED, { "unfinished_calls", NULL, COLUMN_COUNT, 0 } },
    { ALWAYS, VALUE_RUNS, { "runs", NULL, COLUMN_COUNT, 0 } },
    { ALWAYS, VALUE_ESTIMATED, { "estimated", NULL, COLUMN_ID, 0 } },
    { BY_FUNCTION, VALUE_INLINED, { "inlined", NULL, COLUMN_ID, 0 } },
};

static struct cell place_cell(const struct subject *subject)
{
    const struct site_source *source = subject->source;
    if (*source->file)
        return cell_text(
            table_format(subject->table, "%s:%u", text_file_name(source->file), source->line));
    if (!source->address)
        return cell_text(source->library);
    return cell_text(table_format(subject->table, "%s+0x%llx", source->library,
                                  (unsigned long long)source->address));
}

static const char *route_name(uint32_t routes)
{
    if (routes & 1U << ROUTE_TAIL_CALL)
        return routes == 1U << ROUTE_TAIL_CALL ? "tail call" : "some tail calls";
    return routes & 1U << ROUTE_INDIRECT ? "indirect" : "direct";
}

/* Its time is in the total of the row that made the outer call. */
static bool is_recursive(const struct row *row)
{
    return (row->figures.flags & FIGURES_RECURSIVE) && row->figures.total_ns < row->figures.self_ns;
}

static struct cell remarks_cell(const struct subject *subject)
{
    char *text = NULL;
    if ((subject->keys & BY_CALLER) && subject->row->routes != 1U << ROUTE_DIRECT)
        append_text(&text, "%s", route_name(subject->row->routes));
    if (is_recursive(subject->row))
        append_text(&text, "%srecursive", text ? ", " : "");
    if (subject->function->flags & REC_FUNCTION_INLINED)
        append_text(&text, "%sinlined", text ? ", " : "");
    return cell_text(string_pool_take(&subject->table->strings, text));
}

struct cell rows_table_total_cell(uint32_t figures_flags, uint64_t total_ns)
{
    struct cell cell = cell_integer(total_ns);
    cell.estimate = figures_are_estimates(figures_flags);
    cell.recursive = figures_total_is_outer(figures_flags, total_ns);
    return cell;
}

static struct cell time_cell(const struct subject *subject, enum value value)
{
    const struct figures *figures = &subject->row->figures;
    if (!(figures->flags & FIGURES_TIMED) || (value >= VALUE_MEAN && !figures->timed_calls))
        return cell_empty();
    if (value >= VALUE_MIN && !figures_have_extremes(figures))
        return cell_empty();
    if (value >= VALUE_P50 && value <= VALUE_P99 && !figures_have_quantiles(figures))
        return cell_empty();
    switch (value) {
    case VALUE_SELF_SHARE:
        return cell_real(summary_share(subject->summary, figures->self_ns));
    case VALUE_TOTAL_SHARE:
        return cell_real(summary_share(subject->summary, figures->total_ns));
    case VALUE_TOTAL:
        return rows_table_total_cell(figures->flags, figures->total_ns);
    case VALUE_SELF:
        return cell_integer(figures->self_ns);
    case VALUE_MEAN:
        return cell_real(figures_mean_ns(figures));
    case VALUE_MIN:
        return cell_integer(figures->min_ns);
    case VALUE_P50:
        return cell_integer(figures_quantile_ns(figures, 0.5));
    case VALUE_P90:
        return cell_integer(figures_quantile_ns(figures, 0.9));
    case VALUE_P99:
        return cell_integer(figures_quantile_ns(figures, 0.99));
    default:
        return cell_integer(figures->max_ns);
    }
}

static struct cell make_cell(const struct subject *subject, enum value value)
{
    const struct figures *figures = &subject->row->figures;
    switch (value) {
    case VALUE_SYMBOL:
        return cell_name(subject->function->name, subject->function->short_name);
    case VALUE_MANGLED:
        return cell_text(subject->function->mangled);
    case VALUE_LIBRARY:
        return cell_text(subject->function->library);
    case VALUE_CALLER:
        return cell_name(subject->source->name, subject->source->short_name);
    case VALUE_CALLER_LIBRARY:
        return cell_text(subject->source->library);
    case VALUE_FILE:
        return cell_text(subject->source->file);
    case VALUE_LINE:
        return cell_if_known(subject->source->line);
    case VALUE_ADDRESS:
        return cell_if_known(subject->source->address);
    case VALUE_PLACE:
        return place_cell(subject);
    case VALUE_ROUTE:
        return cell_text(route_name(subject->row->routes));
    case VALUE_RUN:
        return cell_integer(subject->row->run + 1);
    case VALUE_PID:
        return cell_if_known(subject->process->pid);
    case VALUE_TID:
        return cell_if_known(subject->thread->tid);
    case VALUE_THREADS:
        return cell_integer(subject->thread->count ? subject->thread->count : 1);
    case VALUE_PROGRAM:
        return cell_name(subject->process->program, text_file_name(subject->process->program));
    case VALUE_REMARKS:
        return remarks_cell(subject);
    case VALUE_RUNS:
        return cell_integer(subject->keys & (BY_RUN | BY_PROCESS) ? 1
                                                                  : subject->summary->run_count);
    case VALUE_ESTIMATED:
        return cell_integer(figures_are_estimates(figures->flags));
    case VALUE_INLINED:
        return cell_integer((subject->function->flags & REC_FUNCTION_INLINED) != 0);
    case VALUE_UNFINISHED:
        return cell_integer(figures->unfinished_calls);
    case VALUE_CALLS:
        return cell_integer(figures->calls);
    default: {
        struct cell cell = time_cell(subject, value);
        cell.estimate = figures_are_estimates(figures->flags);
        return cell;
    }
    }
}

static bool is_shown(const struct layout_entry *entry, unsigned keys)
{
    return entry->shown_by == ALWAYS || (entry->shown_by & keys);
}

void rows_table_add_columns(struct table *table, unsigned keys)
{
    keys = rows_full_keys(keys);
    for (size_t i = 0; i < LENGTH_OF(layout); i++) {
        struct column column = layout[i].column;
        if (layout[i].value == VALUE_LIBRARY && !(keys & BY_FUNCTION))
            column.expendable = 0;
        if (is_shown(&layout[i], keys))
            table_add_columns(table, &column, 1);
    }
}

void rows_table_fill(struct table *table, const struct profile *profile, const struct rows *rows,
                     unsigned keys)
{
    keys = rows_full_keys(keys);
    rows_table_add_columns(table, keys);
    struct summary summary = summary_of(profile, NO_INDEX);
    bool estimated = false, inlined = false;
    ARRAY_EACH (row, *rows) {
        struct subject subject = {
            .table = table,
            .summary = &summary,
            .row = row,
            .function = &profile->functions.items[row->function],
            .source = &profile->sites.items[row->site].source,
            .process = &profile->processes.items[row->process],
            .thread = &profile->threads.items[row->thread],
            .keys = keys,
        };
        for (size_t i = 0; i < LENGTH_OF(layout); i++)
            if (is_shown(&layout[i], keys))
                table_add(table, make_cell(&subject, layout[i].value));
        estimated |= figures_are_estimates(row->figures.flags);
        inlined |= (keys & BY_FUNCTION) && (subject.function->flags & REC_FUNCTION_INLINED);
    }
    if (estimated)
        TABLE_FOOTNOTE(table, ROWS_TABLE_ESTIMATE_NOTE);
    if (inlined)
        TABLE_FOOTNOTE(table,
                       "inlined: the function was also inlined; those uses are not counted.");
}
