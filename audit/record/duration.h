/* Adds a returned call to its context's sums and histogram. Owner only. */
#ifndef AUDITPROF_RECORD_DURATION_H
#define AUDITPROF_RECORD_DURATION_H

#include "record/frames.h"

/* Pops the top frame and books it as `weight` calls. Returns the histogram bucket to count. */
ALWAYS_INLINE unsigned duration_book(struct lane *lane, struct frame *frame, int64_t now_ticks,
                                     uint32_t weight)
{
    struct rec_context *context = frame->edge->context;
    int64_t ticks = now_ticks - frame->shown->start_ticks;
    uint64_t length_ticks = MAXIMUM(ticks, 0);

    frames_pop_timed(lane, frame);
    if (unlikely(length_ticks < context->min_ticks))
        store_relaxed(&context->min_ticks, length_ticks);
    if (unlikely(length_ticks > context->max_ticks))
        store_relaxed(&context->max_ticks, length_ticks);
    if (unlikely(frame->shown->flags & REC_FRAME_RECURSIVE))
        add_as_owner(&context->recursive_ticks, ticks * weight);
    add_as_owner(&frame[-1].edge->context->nested_ticks, ticks * weight);
    add_as_owner(&context->returned_ticks, ticks * weight);
    store_release(&context->timed_calls, context->timed_calls + weight);
    return histogram_bucket(length_ticks);
}

/* A store whose address depends on the clock holds up later loads until the clock has been read. So
   the latest call waits in the context, and this returns 1 + the bucket of the one before it, or 0.
 */
ALWAYS_INLINE unsigned duration_take_turns(struct rec_context *context, unsigned bucket)
{
    unsigned earlier = context->first_buckets[0];

    store_relaxed(&context->first_buckets[0], bucket + 1);
    return earlier;
}

/* Returns false if the bucket's row is not at hand, or is full. An empty place in the cache leads
   to the file's magic, which is no row's number. */
ALWAYS_INLINE bool duration_count_quickly(const struct lane *lane, const struct edge *edge,
                                          unsigned bucket, uint32_t weight)
{
    unsigned number = bucket >> HISTOGRAM_ROW_BITS;
    struct rec_histogram_row *row =
        (void *)(lane->recording + edge->rows[number % EDGE_CACHED_ROWS]);
    uint32_t *count = &row->counts[bucket % HISTOGRAM_ROW_BUCKETS], sum;

    if (unlikely(row->row != number) || unlikely(__builtin_add_overflow(*count, weight, &sum)))
        return false;
    store_relaxed(count, sum);
    return true;
}

void duration_count(struct lane *lane, struct edge *edge, unsigned bucket, uint32_t weight);

#endif
