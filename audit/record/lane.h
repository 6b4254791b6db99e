/* A thread's recorder state. It has one writer at a time and needs no lock. A signal handler that
   interrupts the writer gets a lane of its own. */
#ifndef AUDITPROF_RECORD_LANE_H
#define AUDITPROF_RECORD_LANE_H

#include "record/edge.h"

/* A call in progress. The program never depends on it: a stale one only loses a duration. */
struct frame {
    struct edge *edge;
    uintptr_t sp;
    /* The real return address; 0 if the call was timed carefully, as its return must be too. */
    uintptr_t quick_return;
    /* Its twin in the recording, if it is timed. NULL past the last usable frame. */
    struct rec_frame *shown;
};

#define LANE_FREE 1
#define LANE_GATE_CLOSED UINTPTR_MAX

struct lane {
    /* LANE_FREE, or else the stack pointer of the event being recorded, less its low byte. */
    uintptr_t holder;
    uintptr_t gate; /* equals the process's epoch while the quick path may be taken */
    struct frame *top;
    char *recording;
    bool is_sampling;
    struct timeline timeline;
    struct edge_table edges;

    struct frame *frames; /* [0] is the root */
    struct rec_frame *shown_frames;
    size_t frame_capacity;
    struct rec_histogram_row *spare_rows;
    uint32_t spare_row_count;
    uint32_t burst_events; /* left to be taken carefully */
    uint64_t next_burst_ticks;
    uint32_t random;
    uint32_t generation;
    uintptr_t epoch;
    uintptr_t fork_sp; /* of a call that may fork unnoticed, or 0 */
    bool has_rehearsed;
    bool is_shared; /* with a clone that has the same thread pointer */
    struct lane *interrupts;
    struct lane *next;
    struct lane **owner; /* the owning thread's current_lane */
    uint32_t claims;
};

INTERNAL __thread struct lane *current_lane;

/* Returns the lane to record an event on, marked busy, or NULL if there is none. */
struct lane *lane_acquire(uintptr_t sp);

/* In a forked child. Returns whether the fork interrupted an event. */
bool lane_leave_parent(void);

ALWAYS_INLINE void lane_hold(struct lane *lane, uintptr_t sp)
{
    lane->holder = sp & ~(uintptr_t)UINT8_MAX;
    signal_fence();
}

ALWAYS_INLINE bool lane_claim(struct lane *lane, uintptr_t sp)
{
    if (unlikely(!arch_claim(&lane->holder)))
        return false;
    lane_hold(lane, sp);
    return true;
}

ALWAYS_INLINE void lane_release(struct lane *lane)
{
    signal_fence();
    lane->holder = LANE_FREE;
}

#endif
