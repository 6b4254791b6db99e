#include "views/histogram_table.h"

#include "views/rows_table.h"

#include <math.h>

enum { USUAL_RANGES = 32, BAR_WIDTH = 36 };

/* A narrower range would hold one of the recording's buckets here and two there. */
#define LEAST_RANGE_RATIO 1.125

static const char full_bar[BAR_WIDTH + 1] = "####################################";

static const struct column columns[] = {
    { "symbol", NULL, COLUMN_TEXT, 0 },
    { "library", NULL, COLUMN_TEXT, 0 },
    { NULL, "Function", COLUMN_TEXT, 0 },
    { "from_ns", "From", COLUMN_NS, 0 },
    { "below_ns", "Below", COLUMN_NS, 0 },
    { "calls", "Calls", COLUMN_COUNT, 0 },
    { "percent", "Share", COLUMN_PERCENT, 1 },
    { "cumulative_percent", "So far", COLUMN_PERCENT, 2 },
    { NULL, "", COLUMN_TEXT, 0 },
};

struct range {
    uint64_t from_ns, below_ns, calls;
};

struct ranges {
    struct range *items;
    size_t count, capacity;
};

/* From the shortest call to the longest, on a logarithmic scale; empty neighbours are one. */
static struct ranges divide(const struct figures *figures, uint64_t clock_step_ns)
{
    double span = (double)figures->max_ns / fmax((double)figures->min_ns, 1);
    double ratio = fmax(pow(span, 1.0 / USUAL_RANGES), LEAST_RANGE_RATIO);
    const struct latency *latency = &figures->latency;
    struct ranges ranges = { 0 };
    uint32_t bin = 0;
    for (uint64_t from_ns = figures->min_ns; from_ns <= figures->max_ns;) {
        uint64_t width_ns = saturating_round((double)from_ns * (ratio - 1));
        width_ns = width_ns > clock_step_ns ? width_ns : clock_step_ns;
        struct range range = { from_ns, from_ns + (width_ns ? width_ns : 1), 0 };
        for (; bin < latency->count; bin++) {
            if (latency_bucket_ns(latency->items[bin].bucket) >= range.below_ns &&
                range.below_ns <= figures->max_ns)
                break;
            range.calls = saturating_sum(range.calls, latency->items[bin].calls);
        }
        if (!range.calls && ranges.count && !ranges.items[ranges.count - 1].calls)
            ranges.items[ranges.count - 1].below_ns = range.below_ns;
        else
            ARRAY_PUSH(ranges, range);
        from_ns = range.below_ns;
    }
    return ranges;
}

struct cell histogram_bar(double fraction)
{
    return cell_text(full_bar + BAR_WIDTH - (size_t)ceil(BAR_WIDTH * fraction));
}

void histogram_note_left_out(struct table *table, size_t function_count)
{
    TABLE_FOOTNOTE(table, "%s more function%s left out; --top all shows every one.",
                   figure_count(function_count).text, text_plural(function_count));
}

static void add_ranges(struct table *table, const struct function *function,
                       const struct figures *figures, struct ranges ranges, bool named)
{
    double all = fmax((double)latency_calls(&figures->latency), 1), so_far = 0, most = 1;
    ARRAY_EACH (range, ranges)
        most = fmax(most, (double)range->calls);
    ARRAY_EACH (range, ranges) {
        so_far += (double)range->calls;
        struct cell calls = cell_integer(range->calls);
        calls.estimate = range->calls && figures_are_estimates(figures->flags);
        const struct cell cells[LENGTH_OF(columns)] = {
            cell_text(function->name),
            cell_text(function->library),
            named && range == ranges.items ? cell_name(function->name, function->short_name)
                                           : cell_empty(),
            cell_integer(range->from_ns),
            cell_integer(range->below_ns),
            calls,
            cell_real(100 * (double)range->calls / all),
            cell_real(100 * so_far / all),
            histogram_bar((double)range->calls / most),
        };
        table_add_row(table, cells);
    }
}

static struct figure quantile(const struct figures *figures, double fraction)
{
    return figure_duration((double)figures_quantile_ns(figures, fraction));
}

static void add_heading(struct table *table, const struct function *function,
                        const struct figures *figures)
{
    TABLE_HEADING(table, "%s (%s): %s call%s, mean %s, min %s, p50 %s, p90 %s, p99 %s, max %s",
                  function->short_name, function->library, figure_count(figures->calls).text,
                  text_plural(figures->calls), figure_duration(figures_mean_ns(figures)).text,
                  figure_duration((double)figures->min_ns).text, quantile(figures, 0.5).text,
                  quantile(figures, 0.9).text, quantile(figures, 0.99).text,
                  figure_duration((double)figures->max_ns).text);
}

void histogram_table_fill(struct table *table, const struct profile *profile,
                          const struct rows *rows)
{
    table_add_columns(table, columns, LENGTH_OF(columns));
    uint64_t step_ns = saturating_round((double)summary_of(profile, NO_INDEX).clock_step_ps / 1000);
    bool estimated = false;
    ARRAY_EACH (row, *rows) {
        const struct function *function = &profile->functions.items[row->function];
        struct ranges ranges = divide(&row->figures, step_ns);
        add_heading(table, function, &row->figures);
        add_ranges(table, function, &row->figures, ranges, rows->count > 1);
        ARRAY_FREE(ranges);
        estimated |= figures_are_estimates(row->figures.flags);
    }
    if (step_ns > 1)
        TABLE_FOOTNOTE(table, "The clock moves in steps of %s.",
                       figure_duration((double)step_ns).text);
    if (estimated)
        TABLE_FOOTNOTE(table, ROWS_TABLE_ESTIMATE_NOTE);
}
