/* The records of threads in version 1 of the recording. The others are as in today's. */
#ifndef AUDITPROF_FILES_VERSION1_RECORDS_H
#define AUDITPROF_FILES_VERSION1_RECORDS_H

#include "common/recording.h"

enum { V1_FIRST_BUCKETS = 8 };

enum v1_thread_flag {
    /* Holds the calls of signal handlers that interrupted the recorder on thread `tid`. Its time
       lies within that thread's, and adds nothing to the run's total. */
    V1_THREAD_INTERRUPTS = 1 << 0,
};

/* Times in contexts and frames are on the thread's own clock, which stands still while the
   recorder works: ticks minus overhead_ticks. */
struct v1_thread {
    rec_offset next;
    rec_offset contexts; /* a list; a context's parent is older, and in the same list */
    rec_offset frames;   /* an array of v1_frame; [1..depth] are the calls in progress */
    uint32_t depth;
    uint64_t last_ticks; /* when it last read the clock */
    int64_t overhead_ticks;
    uint64_t first_ticks;
    uint64_t earlier_ticks; /* last_ticks - first_ticks, summed over ended threads merged here */
    uint32_t pid; /* not the header's (0 if unknown) if a forked child has no file of its own */
    uint32_t tid; /* of the latest thread; 0 if unknown */
    uint32_t thread_count; /* above 1 once records of ended threads are reused */
    uint32_t flags;        /* enum v1_thread_flag */
};

enum v1_frame_flag {
    V1_FRAME_TIMED = 1 << 0,     /* start_ticks is set */
    V1_FRAME_RECURSIVE = 1 << 1, /* the function has an outer frame too */
};

struct v1_frame {
    rec_offset context;
    uint32_t flags; /* enum v1_frame_flag; the writer keeps its own data above the low 8 bits */
    int64_t start_ticks;
};

enum v1_context_flag {
    /* The parent's function jumped here instead of returning; there is no call site. */
    V1_CONTEXT_TAIL_CALL = 1 << 0,
    /* The function was already on the path. `parent` is the nearest context on the path without
       this flag, so that recursion does not grow the tree. */
    V1_CONTEXT_RECURSION = 1 << 1,
    /* Space or depth ran out: stands for all paths and sites with no context of their own. */
    V1_CONTEXT_FOLDED = 1 << 2,
    /* Some calls were not timed and others stand in for them: its times are estimates. */
    V1_CONTEXT_SAMPLED = 1 << 3,
};

/* The calls of one function, from one site, under one parent, on one thread.

       self  = returned_ticks + unreturned_ticks - nested_ticks
       total = returned_ticks + unreturned_ticks - recursive_ticks

   The recorder's own cost is already out of all times. Sums are signed because that cost is a
   mean, which a single short call can fall below. */
struct v1_context {
    uint64_t calls;       /* counted on entry */
    uint64_t timed_calls; /* returned and timed; when sampling, those that the samples stand for */
    int64_t returned_ticks; /* the sum of those calls' durations */
    int64_t nested_ticks;   /* spent in the profiled calls that it made */
    uint64_t min_ticks;     /* valid if timed_calls is not 0 */
    uint64_t max_ticks;
    int64_t recursive_ticks;   /* spent while the function also had an outer call in progress */
    int64_t unreturned_ticks;  /* what was seen of calls left by a jump, throw or stack switch */
    uint64_t unreturned_calls; /* how many those were */
    uint64_t return_address;   /* as an ELF address in site_object, with ARM's Thumb bit */
    rec_offset next;
    rec_offset parent; /* 0 at the top */
    rec_offset function;
    rec_offset site_object; /* 0 if the site is unknown or in generated code */
    /* The object whose import was called; 0 for planned functions. Where it is not site_object,
       the call was a tail call from some function of this object. */
    rec_offset from_object;
    uint32_t flags;         /* enum v1_context_flag */
    rec_offset rows;        /* a list of rec_histogram_row, for the calls after the first ones */
    uint32_t sampled_calls; /* the writer's */
    uint16_t first_buckets[V1_FIRST_BUCKETS]; /* 1 + bucket of a call each; 0 if unused */
};

_Static_assert(sizeof(struct v1_thread) == 64 && sizeof(struct v1_frame) == 16 &&
                   sizeof(struct v1_context) == 128,
               "the layout is an ABI");

#endif
