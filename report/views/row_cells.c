#include "views/row_cells.h"

#include "profile/coverage.h"
static struct cell place_cell(struct table *table, const struct site_source *source)
{
    if (*source->file)
        return cell_text(table_format(table, "%s:%u", text_file_name(source->file), source->line));
    if (!source->address)
        return cell_text(source->library);
    return cell_text(
        table_format(table, "%s+0x%llx", source->library, (unsigned long long)source->address));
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
    return (row->figures.flags & FIGURES_RECURSIVE) &&
           (!row->figures.total_ns || row->figures.total_ns < row->figures.self_ns);
}

static struct cell remarks_cell(const struct row_subject *subject)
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

struct cell row_calls_cell(const struct row_subject *subject)
{
    struct cell cell = cell_integer(subject->row->figures.calls);
    cell.undercounted =
        subject->keys & BY_FUNCTION && coverage_may_be_short(subject->profile, subject->function);
    return cell;
}

struct cell row_total_cell(uint32_t figures_flags, uint64_t total_ns)
{
    struct cell cell = cell_integer(total_ns);
    cell.estimate = figures_are_estimates(figures_flags);
    cell.recursive = figures_total_is_outer(figures_flags, total_ns);
    return cell;
}

static struct cell time_cell(const struct row_subject *subject, enum row_value value)
{
    const struct figures *figures = &subject->row->figures;
    if (!(figures->flags & FIGURES_TIMED) || (value >= VALUE_MEAN && !figures->timed_calls))
        return cell_empty();
    if (value >= VALUE_MIN && !figures_have_extremes(figures))
        return cell_empty();
    if (value >= VALUE_P50 && value <= VALUE_P99 && !figures_have_quantiles(figures))
        return cell_empty();
    if ((value == VALUE_CPU || value == VALUE_WAIT) && !(figures->flags & FIGURES_SPLIT))
        return cell_empty();
    switch (value) {
    case VALUE_SELF_SHARE:
        return cell_real(summary_share(subject->summary, figures->self_ns));
    case VALUE_TOTAL_SHARE:
        return cell_real(summary_share(subject->summary, figures->total_ns));
    case VALUE_TOTAL:
        return row_total_cell(figures->flags, figures->total_ns);
    case VALUE_SELF:
        return cell_integer(figures->self_ns);
    case VALUE_CPU:
        return cell_integer(figures_cpu_ns(figures));
    case VALUE_WAIT:
        return cell_integer(figures->self_ns - figures_cpu_ns(figures));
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

static struct cell make_cell(const struct row_subject *subject, enum row_value value)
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
        return place_cell(subject->table, subject->source);
    case VALUE_ROUTE:
        return cell_text(route_name(subject->row->routes));
    case VALUE_RUN:
        return cell_integer(subject->row->run + 1);
    case VALUE_PID:
        return cell_if_known(subject->process->pid);
    case VALUE_TID:
        return cell_if_known(subject->thread->tid);
    case VALUE_THREAD_NAME:
        return cell_text(subject->thread->name);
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
    case VALUE_UNDERCOUNTED:
        return cell_integer(row_calls_cell(subject).undercounted);
    case VALUE_UNFINISHED:
        return cell_integer(figures->unfinished_calls);
    case VALUE_PATH:
        return cell_text(subject->row->breakdown->text);
    case VALUE_CALLS:
        return row_calls_cell(subject);
    case VALUE_BYTES:
        return cell_if(figures->flags & FIGURES_SIZED, figures->bytes);
    case VALUE_ERRORS:
        return cell_if(figures->flags & FIGURES_FALLIBLE, figures->errors);
    case VALUE_FAULTS:
        return cell_if(figures->flags & FIGURES_SPLIT, figures->faults);
    default: {
        struct cell cell = time_cell(subject, value);
        bool was_observed = value == VALUE_MIN || value == VALUE_MAX;
        cell.estimate = !was_observed && figures_are_estimates(figures->flags);
        return cell;
    }
    }
}

static bool is_shown(const struct row_column *column, unsigned keys)
{
    return column->shown_by == ALWAYS || (column->shown_by & keys);
}

static struct cell cell_of(const struct row_layout *layout, const struct row_column *column,
                           const struct row_subject *subject)
{
    if (column->value >= VALUE_OWN)
        return layout->own_cell(subject, column->value, layout->data);
    struct cell cell = make_cell(subject, column->value);
    /* People are spared a column of zeros for what rarely happens. */
    bool is_rare = column->value == VALUE_ERRORS || column->value == VALUE_FAULTS ||
                   column->value == VALUE_WAIT;
    return is_rare && !column->column.key && !cell.integer ? cell_empty() : cell;
}

void row_cells_fill(struct table *table, const struct row_layout *layout,
                    const struct profile *profile, const struct rows *rows, unsigned keys)
{
    keys = rows_full_keys(keys);
    const struct row_column *end = layout->columns + layout->column_count;
    for (const struct row_column *at = layout->columns; at < end; at++) {
        struct column column = at->column;
        if (at->value == VALUE_LIBRARY && !(keys & BY_FUNCTION))
            column.expendable = 0;
        if (is_shown(at, keys))
            table_add_columns(table, &column, 1);
    }
    if (!rows->count)
        return;
    struct summary summary = summary_of(profile, NO_INDEX);
    ARRAY_EACH (row, *rows) {
        struct row_subject subject = {
            .table = table,
            .profile = profile,
            .summary = &summary,
            .row = row,
            .function = &profile->functions.items[row->function],
            .source = &profile->sites.items[row->site].source,
            .process = &profile->processes.items[row->process],
            .thread = &profile->threads.items[row->thread],
            .keys = keys,
        };
        for (const struct row_column *at = layout->columns; at < end; at++)
            if (is_shown(at, keys))
                table_add(table, cell_of(layout, at, &subject));
    }
}
