#include "query/selection.h"
#include "views/rows.h"
#include "views/rows_table.h"
#include "views/slow_table.h"
#include "views/views.h"

enum {
    USUAL_ROWS = 20,
    IDLE_CALLS_A_SITE = 3,
    WRAPPER_PARTS = 10, /* a call is a wrapper if it adds less than one part in this many */
};

/* Keeps the longest few idle waits of each site, in at most half of the rows while other calls want
   them. Returns how many it leaves out. */
static size_t thin_idle_waits(const struct profile *profile, struct listed_calls *calls,
                              size_t row_limit)
{
    size_t others = 0, kept = 0, idle_kept = 0;
    ARRAY_EACH (listed, *calls)
        others += !listed->is_idle;
    size_t idle_room = row_limit - (others < (row_limit + 1) / 2 ? others : (row_limit + 1) / 2);
    uint32_t *counts = allocate(profile->sites.count, sizeof *counts);
    ARRAY_EACH (listed, *calls) {
        uint32_t site = slow_call_context(profile, &listed->call)->site;
        if (!listed->is_idle || (counts[site]++ < IDLE_CALLS_A_SITE && idle_kept++ < idle_room))
            calls->items[kept++] = *listed;
    }
    free(counts);
    size_t left_out = calls->count - kept;
    calls->count = kept;
    return left_out;
}

/* A call that has not returned is a stall only if it is where its thread is held up. */
static void drop_enclosing_and_parked(struct listed_calls *calls)
{
    size_t kept = 0;
    ARRAY_EACH (listed, *calls)
        if (!(listed->call.flags & SLOW_CALL_IN_PROGRESS) || (!listed->depth && !listed->is_idle))
            calls->items[kept++] = *listed;
    calls->count = kept;
}

/* One stall is as long in each call around it. People get the innermost, whose callers name the
   others. */
static void drop_wrappers(struct listed_calls *calls)
{
    qsort(calls->items, calls->count, sizeof *calls->items, slow_call_compare_starts);
    size_t kept = 0;
    ARRAY_EACH (listed, *calls) {
        const struct slow_call *outer = &listed->call;
        uint64_t slack_ns = outer->duration_ns / WRAPPER_PARTS;
        bool wraps = false;
        for (const struct listed_call *next = listed + 1;
             !wraps && next < calls->items + calls->count && next->call.tid == outer->tid &&
             next->call.start_unix_ns - outer->start_unix_ns <= slack_ns;
             next++)
            wraps = next->call.duration_ns >= outer->duration_ns - slack_ns;
        if (!wraps)
            calls->items[kept++] = *listed;
    }
    calls->count = kept;
    qsort(calls->items, calls->count, sizeof *calls->items, slow_call_compare);
}

static struct error *show(struct report *report)
{
    const struct query *query = report->query;
    const struct profile *profile = report->profile;
    TRY(rows_require_version_2(profile, "single calls"));
    bool *selected = selection_of(&query->filters, profile);
    struct listed_calls calls = slow_table_list(profile, selected);
    free(selected);
    drop_enclosing_and_parked(&calls);
    size_t idle_left_out = 0;
    size_t limit = sink_row_limit(query, USUAL_ROWS);
    if (query->top != SIZE_MAX && calls.count) {
        if (!query->format || !query->format->for_programs)
            drop_wrappers(&calls);
        idle_left_out = thin_idle_waits(profile, &calls, limit);
    }

    struct table table = report_table(report);
    rows_table_add_what_ran(&table, profile);
    slow_table_fill(&table, profile, &calls, true);
    if (idle_left_out)
        TABLE_FOOTNOTE(&table, "%s more idle wait%s left out; --top all shows every one.",
                       figure_count(idle_left_out).text, text_plural(idle_left_out));
    if (!calls.count)
        rows_explain_none(&query->filters, profile, "No slow call was recorded.", &table);
    ARRAY_FREE(calls);
    return sink_show_table(&report->sink, &table, USUAL_ROWS);
}

const struct view slowest_view = { .needs = NEED_SITES | WANT_THREADS, .show = show };
