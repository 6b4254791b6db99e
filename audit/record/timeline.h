/* A thread's own clock, which leaves the recorder's cost out. It takes readings as arguments.

   The time between two events is a stretch. A careful event reads the clock, fenced, on arrival and
   on departure, so the stretch between two of them is the program's time plus a constant, which
   rehearsals measure. A quick event reads it once, unfenced, and overlaps with the program in a way
   that depends on the code around it. So each stretch in the call tree learns a cost of its own,
   from the difference between its quick and its careful measurements. */
#ifndef AUDITPROF_RECORD_TIMELINE_H
#define AUDITPROF_RECORD_TIMELINE_H

#include "base/compiler.h"
#include "common/recording.h"

struct stretch {
    int32_t cost_ticks;
    uint32_t quick_ticks; /* the latest quick measurement, or 0 */
    int16_t remainder_ticks;
    uint16_t samples;
    uint8_t length; /* a running mean, in eighths of the careful cost */
    /* Slow work such as cache misses would spill into the next stretch, and beside it a fence is
       cheap. */
    bool needs_fence;
};

enum event { EVENT_ENTRY, EVENT_RETURN };

struct rehearsed_cost {
    int64_t fine_ticks; /* a running mean, with more bits */
    int32_t ticks;
    uint32_t samples;
};

enum untimed_kind { UNTIMED_FRAMED, UNTIMED_LEAF, UNTIMED_KINDS };

struct untimed_calls {
    uint32_t calls;     /* that read no clock, since the latest event that did */
    int32_t cost_ticks; /* of each */
};

struct timeline {
    struct rec_thread *record;
    struct untimed_calls untimed[UNTIMED_KINDS];
    int32_t plain_call_ticks; /* what a rehearsal spends on the call itself, as the program would */
    int32_t step_ticks;
    bool is_rehearsal_cold;
    struct rehearsed_cost careful[2]; /* by the event that ends the stretch */
};

/* The cost of a careful event, which stands for the machine's speed. 0 before any rehearsal. */
static inline int32_t timeline_unit_ticks(const struct timeline *timeline)
{
    return timeline->careful[EVENT_RETURN].ticks;
}

/* The thread's time at its latest event. */
static inline int64_t timeline_now(const struct timeline *timeline)
{
    return (int64_t)(timeline->record->last_ticks - timeline->record->overhead_ticks);
}

/* Moves on to `ticks`, of which `cost_ticks` were the recorder's. */
ALWAYS_INLINE void timeline_advance(struct timeline *timeline, uint64_t ticks, int64_t cost_ticks)
{
    struct rec_thread *record = timeline->record;

    store_as_owner(&record->last_ticks, ticks);
    add_as_owner(&record->overhead_ticks, cost_ticks);
}

ALWAYS_INLINE int64_t timeline_quick_event(struct timeline *timeline, struct stretch *stretch,
                                           uint64_t ticks)
{
    struct rec_thread *record = timeline->record;
    int64_t overhead_ticks = record->overhead_ticks + stretch->cost_ticks;

    stretch->quick_ticks = (ticks - record->last_ticks) | 1; /* a coarse clock often gives 0 */
    store_as_owner(&record->last_ticks, ticks);
    store_as_owner(&record->overhead_ticks, overhead_ticks);
    return (int64_t)(ticks - overhead_ticks);
}

/* Returns the program's time since the latest event. */
int64_t timeline_arrive(struct timeline *timeline, enum event event, uint64_t ticks);

/* All the time since the latest event was the recorder's. */
ALWAYS_INLINE void timeline_depart(struct timeline *timeline, uint64_t ticks)
{
    timeline_advance(timeline, ticks, (int64_t)(ticks - timeline->record->last_ticks));
}

/* Takes in a careful measurement of a stretch in which the program did nothing. */
void timeline_rehearsed(struct timeline *timeline, enum event event, uint64_t ticks);

void timeline_copy_costs(struct timeline *to, const struct timeline *from);

void timeline_start_stretch(const struct timeline *timeline, struct stretch *stretch);
/* Takes in the program's time from a careful measurement of the stretch. */
void timeline_learn(const struct timeline *timeline, struct stretch *stretch, int64_t true_ticks);

#endif
