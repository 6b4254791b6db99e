#include "record/durations.h"

/* Together they fill whole cache lines, so threads never share one. */
enum { ROWS_AT_ONCE = 8 };

/* Most contexts have a handful of timed calls, and need no row. */
static bool count_among_first(struct rec_context *context, unsigned bucket, uint32_t weight)
{
    unsigned nearest_logarithm = 31 - __builtin_clz(weight + weight / 2);

    if (context->timed_calls >= RECORDING_FIRST_BUCKETS)
        return false;
    store_relaxed(&context->first_buckets[context->timed_calls],
                  nearest_logarithm << RECORDING_BUCKET_BITS | (bucket + 1));
    return true;
}

/* Offset 0 leads to the file's magic, which is no row's number. */
ALWAYS_INLINE bool count_in(rec_offset offset, unsigned bucket, uint32_t weight)
{
    struct rec_histogram_row *row = store_at(offset);
    uint32_t *count = &row->counts[bucket % HISTOGRAM_ROW_BUCKETS], sum;

    if (row->row != bucket >> HISTOGRAM_ROW_BITS || __builtin_add_overflow(*count, weight, &sum))
        return false;
    store_relaxed(count, sum);
    return true;
}

static rec_offset find_row(const struct rec_context *context, unsigned number)
{
    rec_offset offset = context->rows;

    /* Bounded, since a child forked in a signal handler may have linked a row a second time. */
    for (int left = 2 * HISTOGRAM_ROWS; offset && left; left--) {
        const struct rec_histogram_row *row = store_at(offset);
        if (row->row == number)
            break;
        offset = row->next;
    }
    return offset;
}

static rec_offset add_row(struct thread *thread, struct rec_context *context, unsigned number)
{
    thread->is_disturbed = true;
    if (!thread->spare_row_count) {
        thread->spare_rows =
            store_allocate(ROWS_AT_ONCE * sizeof *thread->spare_rows, STORE_DETAIL);
        if (!thread->spare_rows)
            return 0;
        thread->spare_row_count = ROWS_AT_ONCE;
    }
    struct rec_histogram_row *row = &thread->spare_rows[--thread->spare_row_count];
    row->row = number;
    row->next = context->rows;
    store_release(&context->rows, store_offset(row));
    return context->rows;
}

void durations_add(struct thread *thread, struct edge *edge, uint64_t ticks, uint32_t weight)
{
    struct rec_context *context = edge->context;
    unsigned bucket = histogram_bucket(ticks), number = bucket >> HISTOGRAM_ROW_BITS;
    rec_offset *cached = &edge->rows[number % EDGE_CACHED_ROWS];

    if (unlikely(ticks < context->min_ticks || !context->timed_calls))
        store_relaxed(&context->min_ticks, ticks);
    if (unlikely(ticks > context->max_ticks))
        store_relaxed(&context->max_ticks, ticks);
    if (likely(count_in(*cached, bucket, weight)) || count_among_first(context, bucket, weight) ||
        !edge->is_listed || count_in(*cached = find_row(context, number), bucket, weight))
        return;
    count_in(*cached = add_row(thread, context, number), bucket, weight);
}
