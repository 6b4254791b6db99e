/* A thread's state in the slow path. It has one writer at a time and needs no lock. */
#ifndef AUDITPROF_RECORD_THREAD_H
#define AUDITPROF_RECORD_THREAD_H

#include "record/path.h"
#include "record/slots.h"

enum { EDGE_CACHED_ROWS = 4 };

/* A call as its engine sees it. */
struct call {
    uintptr_t sp; /* the same on entering and on leaving, and lower for a nested call */
    uintptr_t return_address;
    uintptr_t arguments[CALL_ARGUMENTS];
};

/* See record/callers.h. */
struct caller_sampling {
    uintptr_t worth_left; /* before the next sample */
    uintptr_t call_worth;
    unsigned gap_bits; /* the logarithm of the mean gap; 0 until there is one */
    struct trie_node *innermost;
};

struct walk_budget {
    int64_t ran_ticks; /* at the latest walk, on a clock that skips waits */
    int64_t balance_ticks;
    unsigned doublings; /* of the gaps */
};

/* One path on one thread: the private side of a context. */
struct edge {
    struct rec_context *context;
    struct path *path;
    const struct call_facts *facts;
    struct caller_sampling callers;
    uint64_t accounted_calls;         /* timed, or stood for by one that was */
    uint64_t squares, largest_square; /* of own times, with their weights */
    rec_offset rows[EDGE_CACHED_ROWS];
    struct rec_file_use *file_use; /* of its latest call, or NULL */
    uint64_t next_burst_calls;
    uint16_t burst_calls;  /* left to be timed in a row */
    uint16_t bought_paths; /* if it is folded; see record/placing.h */
    bool is_long;          /* its latest timed call was, or waited or faulted */
    bool was_hit_by_tick;  /* in an untimed call */
    bool is_listed;        /* in the recording */

    /* The rest exists only if its callee has facts. */
    struct fast_edge fast;
    /* A call has plainly succeeded if (its result + addend) & mask is below the bound. */
    uintptr_t result_addend, result_mask, result_bound;
    /* Its size is then one factor, or else the masked result, times another. */
    uintptr_t size_mask;
    uint8_t size_factors[2];
    uint64_t unsized_calls; /* the one bucket of a function with no size */
    struct trie_node *file_uses;
    struct file_name *file_name; /* of its latest call */
    uintptr_t readable_stream;
};

/* Time off the processor, and page faults. */
struct usage {
    int64_t blocked_ticks, preempted_ticks;
    int64_t faults;
};

/* A timed call in progress. The program never depends on it: a stale one only loses a duration. */
struct frame {
    struct edge *edge, *caller;
    uintptr_t sp;
    uintptr_t return_address; /* where its return stub leads */
    uint32_t weight;          /* the calls that it stands for, itself included; 0 if adopted */
    bool is_recursive;        /* its function has an outer frame, which its path does not show */
    bool shares_stub;         /* a tail call, which returns along with the frame below */
    uint64_t calls;        /* if adopted: its context's count, which tells it from the next call */
    int64_t earlier_ticks; /* its duration before it last yielded to another coroutine */
    int64_t start_wait_ticks;
    struct usage usage; /* in its own time */
};

/* What the kernel said last. */
struct kernel_usage {
    uint64_t cpu_ns;
    unsigned long faults, blocks, preemptions;
    uint32_t readings;
};

#define THREAD_FREE 1

struct thread {
    /* THREAD_FREE, or else the stack pointer of the event being recorded, less its low byte. */
    uintptr_t holder;
    uintptr_t epoch;
    struct rec_thread *record;
    int32_t tick;      /* the latest that it saw */
    bool is_disturbed; /* this event did more than the usual work */
    bool is_shared;    /* with a clone that has the same thread pointer */
    uintptr_t fork_sp; /* of a call that may fork unnoticed, or 0 */

    struct frame *top, *frames; /* [0] is the root */
    struct rec_frame *shown_frames;
    size_t frame_capacity;
    struct suspended_call *suspended;

    struct edge **edges; /* by their paths' numbers */
    size_t edge_capacity;
    uint32_t free_paths; /* the free ones that it has used; see record/placing.c */
    struct rec_histogram_row *spare_rows;
    uint32_t spare_row_count;
    uint32_t random;
    char *file_names; /* scratch space */

    uint64_t tick_ticks; /* when it first saw that tick */
    uint64_t next_checkpoint_ticks, next_burst_ticks;
    struct kernel_usage kernel;
    int64_t asking_ticks;     /* that the latest exact reading took */
    int64_t usage_rest_ticks; /* from that reading until a call may ask for another */
    int64_t excused_faults;   /* that the slow path may have caused since that reading */
    int64_t wait_ticks;       /* in all */
    int64_t gap_ticks;        /* of its own code, and not yet in a tally */
    struct edge *latest_outer_call, *latest_sample;

    struct slots slots;
    struct walk_budget walks;

    struct thread *next;
    struct fast_state *owner;
    uint32_t claims;
    uint32_t generation;
};

/* What a timed call's duration holds beside the call itself. */
static inline int64_t calibration_inside_ticks(void)
{
    const struct rec_costs *costs = &store_header->costs;
    return costs->inside_ticks / (int64_t)(costs->calls | 1);
}

/* Each call is worth its bytes and a fixed amount more. Samples fall at random along the sum of
   those, so both frequent and large allocations are found. Returns false, and changes nothing, if
   the call is for record/callers.h. Needs no slow path. */
ALWAYS_INLINE bool edge_skips_callers(struct edge *edge, uintptr_t bytes)
{
    uintptr_t worth = bytes + edge->callers.call_worth;

    if (unlikely(worth >= edge->callers.worth_left))
        return false;
    edge->callers.worth_left -= worth;
    return true;
}

/* The thread's clocks at its latest event; see struct rec_thread. */
static inline int64_t thread_now(const struct thread *thread)
{
    return (int64_t)(thread->record->last_ticks - thread->record->overhead_ticks);
}

/* With that of ended threads which had this state, since all its sums include theirs. */
static inline int64_t thread_age(const struct thread *thread)
{
    return thread_now(thread) -
           (int64_t)(thread->record->first_ticks - thread->record->earlier_ticks);
}

static inline int64_t thread_unclaimed(const struct thread *thread)
{
    return thread_now(thread) - thread->record->claimed_ticks;
}

static inline struct rec_frame *thread_shown(const struct thread *thread, const struct frame *frame)
{
    return &thread->shown_frames[frame - thread->frames];
}

/* NULL if the thread has made no call on this path. */
ALWAYS_INLINE struct edge *thread_edge(const struct thread *thread, const struct path *path)
{
    return path->number < thread->edge_capacity ? thread->edges[path->number] : NULL;
}

/* The edge that its calls lead to, or NULL if that must be worked out, as for NULL. */
ALWAYS_INLINE struct edge *thread_edge_of_slot(const struct thread *thread,
                                               const struct fast_slot *slot)
{
    if (unlikely(!slot || slot_context(slot) == &thread->slots.stale))
        return NULL;
    uintptr_t path = load_relaxed(&slot->path);
    if (path && !(path & EDGE_MARK))
        return thread_edge(thread, path_of_key(path));
    /* A signal handler may have forked, and so zeroed the slot. */
    uintptr_t part = path ? path - EDGE_MARK : load_relaxed(&slot->resume);
    return part ? CONTAINER_OF((struct fast_edge *)part, struct edge, fast) : NULL;
}

/* The innermost call in progress. One that began on another thread, or before a fork, is unknown.
 */
ALWAYS_INLINE struct edge *thread_current(const struct thread *thread)
{
    struct edge *edge = thread_edge(thread, path_of_key(fast.path));
    return edge ? edge : thread->frames->edge;
}

ALWAYS_INLINE void thread_set_current(struct thread *thread, const struct edge *edge)
{
    fast.path = path_key(edge->path);
    store_relaxed(&thread->record->path, (uint32_t)fast.path);
}

#endif
