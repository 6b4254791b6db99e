#include "record/duration.h"

/* Together they fill whole cache lines, so threads never share one. */
enum { ROWS_AT_ONCE = 8 };

/* Most contexts see a handful of calls, and need no row. */
static bool count_among_first(struct rec_context *context, unsigned bucket)
{
    for (int i = 0; i < RECORDING_FIRST_BUCKETS; i++) {
        if (!context->first_buckets[i]) {
            store_relaxed(&context->first_buckets[i], bucket + 1);
            return true;
        }
    }
    return false;
}

static rec_offset find_row(const struct lane *lane, const struct rec_context *context,
                           unsigned number)
{
    rec_offset offset = context->rows;

    /* Bounded, since a child forked in a signal handler may have linked a row a second time. */
    for (int left = 2 * HISTOGRAM_ROWS; offset && left; left--) {
        const struct rec_histogram_row *row = (const void *)(lane->recording + offset);
        if (row->row == number)
            break;
        offset = row->next;
    }
    return offset;
}

static rec_offset add_row(struct lane *lane, struct rec_context *context, unsigned number)
{
    if (!lane->spare_row_count) {
        lane->spare_rows = store_allocate(ROWS_AT_ONCE * sizeof *lane->spare_rows, STORE_DETAIL);
        if (!lane->spare_rows)
            return 0;
        lane->spare_row_count = ROWS_AT_ONCE;
    }
    struct rec_histogram_row *row = &lane->spare_rows[--lane->spare_row_count];
    row->row = number;
    row->next = context->rows;
    store_release(&context->rows, store_offset(row));
    return context->rows;
}

void duration_count(struct lane *lane, struct edge *edge, unsigned bucket, uint32_t weight)
{
    unsigned number = bucket >> HISTOGRAM_ROW_BITS;
    rec_offset *cached = &edge->rows[number % EDGE_CACHED_ROWS];

    if (duration_count_quickly(lane, edge, bucket, weight) ||
        (weight == 1 && !edge->context->rows && count_among_first(edge->context, bucket)))
        return;
    *cached = find_row(lane, edge->context, number);
    if (duration_count_quickly(lane, edge, bucket, weight))
        return;
    *cached = add_row(lane, edge->context, number);
    duration_count_quickly(lane, edge, bucket, weight);
}
