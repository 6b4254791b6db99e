#include "views/now.h"

#include "query/selection.h"
#include "views/rows.h"
#include "views/rows_table.h"
#include "views/slow_table.h"
#include "views/views.h"

struct ranked_call {
    struct listed_call listed;
    uint32_t thread_rank;
};

static int compare_ranks(const void *left, const void *right)
{
    const struct ranked_call *a = left, *b = right;
    uint64_t a_rank = index_pair(a->thread_rank, a->listed.depth);
    uint64_t b_rank = index_pair(b->thread_rank, b->listed.depth);
    return (a_rank > b_rank) - (a_rank < b_rank);
}

/* `calls` come the longest first, and only those in progress stay. */
static void order_by_thread(struct listed_calls *calls, bool innermost_only)
{
    struct index_map ranks = { 0 };
    for (int idle = 0; idle <= 1; idle++)
        ARRAY_EACH (listed, *calls)
            if ((listed->call.flags & SLOW_CALL_IN_PROGRESS) && !listed->depth &&
                listed->is_idle == idle)
                index_map_intern(&ranks, listed->thread, ranks.count);
    ARRAY(struct ranked_call) ranked = { 0 };
    ARRAY_EACH (listed, *calls)
        if ((listed->call.flags & SLOW_CALL_IN_PROGRESS) && !(innermost_only && listed->depth))
            ARRAY_PUSH(ranked,
                       (struct ranked_call){ *listed, index_map_find(&ranks, listed->thread) });
    if (ranked.count)
        qsort(ranked.items, ranked.count, sizeof *ranked.items, compare_ranks);
    calls->count = 0;
    ARRAY_EACH (call, ranked)
        calls->items[calls->count++] = call->listed;
    ARRAY_FREE(ranked);
    index_map_free(&ranks);
}

void now_fill(struct table *table, const struct profile *profile, const struct filters *filters,
              bool innermost_only)
{
    bool *selected = selection_of(filters, profile);
    struct listed_calls calls = slow_table_list(profile, selected);
    order_by_thread(&calls, innermost_only);
    slow_table_fill(table, profile, &calls, false);
    ARRAY_FREE(calls);
    free(selected);
}

static struct error *show(struct report *report)
{
    const struct profile *profile = report->profile;
    TRY(rows_require_version_2(profile, "single calls"));
    struct table table = report_table(report);
    rows_table_add_what_ran(&table, profile);
    now_fill(&table, profile, &report->query->filters, false);
    if (!table_row_count(&table))
        rows_explain_none(&report->query->filters, profile, "No thread is in a profiled call.",
                          &table);
    else if (!(summary_of(profile, NO_INDEX).process_flags & PROCESS_RUNNING))
        TABLE_HEADING(&table, "The run has ended. These calls were in progress then.");
    return sink_show_table(&report->sink, &table, SIZE_MAX);
}

const struct view now_view = { .needs = NEED_SITES | NEED_THREADS, .show = show };
