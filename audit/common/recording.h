/* One process image's recording: a little-endian file with the same layout on every target.
   docs/recording-format.md explains how to turn it into figures.

   Records are 8-byte aligned and refer to each other by file offset; 0 means none. A record is
   filled first and linked afterwards, with a release store, and is never moved or unlinked. Lists
   run from the newest record to the oldest. Counters change in place, each by one atomic store. */
#ifndef AUDITPROF_COMMON_RECORDING_H
#define AUDITPROF_COMMON_RECORDING_H

#include "histogram.h"

#include <stddef.h>
#include <stdint.h>

#define RECORDING_MAGIC "AUDPREC\n"
#define RECORDING_SUFFIX ".rec"
/* An empty file, last modified when a program went unrecorded for lack of room. */
#define RECORDING_NO_ROOM_NAME "no-room" RECORDING_SUFFIX
/* Followed by the effective user ID. */
#define RECORDING_DEFAULT_FOLDER "/dev/shm/auditprof-"
/* A program with an ELF note of this owner and type is not recorded: auditprof's own programs. */
#define RECORDING_OPT_OUT_OWNER "auditprof"

enum {
    RECORDING_VERSION = 2,
    RECORDING_V1_HEADER_BYTES = 240,
    RECORDING_OPT_OUT_TYPE = 1,
    RECORDING_MAX_MB = 2048,
    RECORDING_MAX_TEXT_BYTES = 65536, /* with the NUL; the module cuts longer names */
    RECORDING_MAX_DEPTH = 1 << 17,
    RECORDING_MAX_BUILD_ID_BYTES = 32,
    RECORDING_ANCESTORS = 3,
    RECORDING_FIRST_BUCKETS = 8,
    RECORDING_BUCKET_BITS = 10,
    RECORDING_SIZE_BUCKETS = 47,
    RECORDING_NAME_BYTES = 16,
    RECORDING_WHOLE_CALL = 256, /* parts */
};

/* Of a record, or of NUL-terminated text. */
typedef uint32_t rec_offset;

enum rec_mode { REC_MODE_TIME, REC_MODE_SAMPLE, REC_MODE_COUNT };
enum rec_engine { REC_ENGINE_STUBS, REC_ENGINE_PLT };
enum rec_clock { REC_CLOCK_COUNTER, REC_CLOCK_VDSO, REC_CLOCK_SYSCALL };

enum rec_header_flag {
    REC_FORKED = 1 << 0,          /* began at a fork, not at an exec */
    REC_EXITED = 1 << 1,          /* reached exit; end_ticks says when */
    REC_LIMIT_REACHED = 1 << 2,   /* it is as large as AUDITPROF_MAX_MB allows */
    REC_STORAGE_FULL = 1 << 3,    /* the file system, a resource limit or a sandbox stopped it */
    REC_TIMING_STOPPED = 1 << 4,  /* from some moment calls were only counted; frames are stale */
    REC_STUBS_EXHAUSTED = 1 << 5, /* some call sites got no return stub and were only counted */
};

/* Names a process across exec, and apart from later ones with its ID. */
struct rec_process_id {
    uint64_t birth;         /* field 22 of /proc/PID/stat; 0 if unknown */
    uint32_t pid;           /* in its own namespace */
    uint32_t pid_namespace; /* the inode of /proc/PID/ns/pid; 0 if unknown */
};

struct rec_clock_pair {
    uint64_t ticks;
    uint64_t monotonic_ns;
};

/* What a call costs, in ticks, summed over `calls` calls of each kind to an empty function. */
struct rec_costs {
    uint64_t calls;
    int64_t inside_ticks;   /* the duration that a timed call shows */
    int64_t hidden_ticks;   /* how much of a longer call overlaps with that, and does not show */
    int64_t outside_ticks;  /* what it adds to its caller beside that and overhead_ticks */
    int64_t framed_ticks;   /* what an untimed call adds */
    int64_t observed_ticks; /* more, for counting its size or its failure */
    int64_t leaf_ticks;     /* the same with no return stub */
    int64_t missed_ticks;   /* what a jump costs more if a coin chooses its target */
};

struct rec_header {
    char magic[8]; /* written last: a file with zeros here is still being set up */
    uint32_t version;
    uint32_t flags;    /* enum rec_header_flag */
    uint16_t machine;  /* ELF e_machine */
    uint8_t mode;      /* enum rec_mode */
    uint8_t engine;    /* enum rec_engine */
    uint8_t clock;     /* enum rec_clock */
    uint8_t is_locked; /* with flock, for as long as any process has the file mapped for writing */
    uint8_t reserved[2];
    uint32_t used_bytes;     /* every record ends below this; a shorter file was truncated */
    uint32_t reserved_bytes; /* the writer's: how much has storage behind it */

    struct rec_process_id process;
    struct rec_process_id ancestors[RECORDING_ANCESTORS]; /* the parent first; pid 0 if unknown */

    /* ns per tick is the slope from rate_from to rate_to[rate_index]. */
    struct rec_clock_pair rate_from;
    struct rec_clock_pair rate_to[2];
    uint32_t rate_index;
    uint32_t extent_lock; /* the writer's */
    uint64_t start_ticks;
    uint64_t start_unix_ns;
    uint64_t end_ticks;        /* the latest moment known apart from the threads' last_ticks */
    uint64_t clock_step_ticks; /* the smallest step that the clock takes; 0 if not measured */

    uint64_t lost_calls;    /* seen, but there was no room even for the function's name */
    uint64_t lost_bindings; /* imports that got no stub, so that their calls were not seen */

    rec_offset program; /* text: the path as given to exec */
    rec_offset include; /* text: the filters as they were set */
    rec_offset exclude;
    rec_offset from;
    rec_offset planned; /* text: the --functions globs of the plan in use */
    rec_offset objects; /* lists */
    rec_offset functions;
    rec_offset threads;
    rec_offset notes;
    rec_offset launches;

    /* The header of version 1 ends here, and a reader takes the rest as zeros. */
    /* For a live reader whose monotonic clock is another: Unix time less the process's. */
    uint64_t unix_offset_ns;
    uint64_t time_namespace; /* the inode of /proc/PID/ns/time, or 1 once the clock has jumped */
    rec_offset sites;        /* lists */
    rec_offset slow_calls;
    struct rec_costs costs;
    /* The kernel's count for the process, which goes on across exec: when the module started, when
       the first constructor was about to run, and at the end. 0 if not reached. */
    uint64_t start_cpu_ns, loaded_cpu_ns, end_cpu_ns;
    uint64_t setup_ticks; /* the module's work before loaded_cpu_ns */
    uint64_t usage_ticks; /* when it last found which threads were alive; 0 if it never did */
    uint64_t peak_bytes;  /* resident, less the module's own; 0 until the end */
    rec_offset callers;   /* a list */
    uint32_t reserved_word;
};

/* Only objects that another record refers to are listed. Duplicates are possible. */
struct rec_object {
    rec_offset next;
    rec_offset path; /* text */
    uint32_t build_id_bytes;
    uint32_t reserved;
    uint8_t build_id[RECORDING_MAX_BUILD_ID_BYTES];
};

enum rec_function_flag {
    REC_FUNCTION_PLANNED = 1 << 0, /* counted at its own entry, whoever calls it */
    REC_FUNCTION_INLINED = 1 << 1, /* also inlined somewhere; those uses are not counted */
    REC_FUNCTION_UNTIMED = 1 << 2, /* timing it could change its behaviour, so it is only counted */
    REC_FUNCTION_AT_ENTRY = 1 << 3, /* some calls did not pass a PLT, and no plan asked for them */
    /* No function, but the loader's work under one of the names below. If the constructors' time
       went to one of them, `address` is that one's. */
    REC_FUNCTION_SPAN = 1 << 7,
};

#define RECORDING_CONSTRUCTORS "(constructors)"
#define RECORDING_DLOPEN "(loading) in dlopen"

/* What a function does with the bytes that are counted for it. */
enum rec_size_kind {
    REC_SIZE_NONE,
    REC_SIZE_ALLOCATED,
    REC_SIZE_COPIED, /* or filled */
    REC_SIZE_READ,
    REC_SIZE_WRITTEN,
};

/* Listed at its first call. Duplicates are possible. */
struct rec_function {
    rec_offset next;
    rec_offset name; /* text: mangled, with no version */
    rec_offset object;
    uint32_t flags;       /* enum rec_function_flag */
    uint64_t loose_calls; /* calls that no context counts */
    /* From version 2: the ELF address of the code that ran, with ARM's Thumb bit. For an IFUNC that
       is the variant chosen. 0 if the code lies outside the object, as in the vDSO. */
    uint64_t address;
};

enum rec_site_flag {
    REC_SITE_TAIL_CALL = 1 << 0, /* a profiled function jumped here; there is no return address */
    REC_SITE_LEAF = 1 << 1,      /* its untimed calls do not pass a return stub */
    REC_SITE_SIZED = 1 << 2,     /* its bytes are counted */
    REC_SITE_FALLIBLE = 1 << 3,  /* and its failures */
    REC_SITE_BY_FILE = 1 << 4,   /* and its calls for each file */
};

/* A place that calls one function. Duplicates are possible. */
struct rec_site {
    rec_offset next;
    rec_offset function;
    rec_offset object; /* 0 if the site is unknown or in generated code */
    /* The object whose import was called; 0 for a patched entry. Where it is not `object`, the
       call was a tail call from some function of this object. */
    rec_offset from_object;
    uint64_t return_address; /* as an ELF address in `object`, with ARM's Thumb bit */
    /* Of calls that no context counts, such as a signal handler's that interrupted the recorder. */
    uint64_t loose_calls, loose_bytes;
    uint32_t loose_errors;
    uint32_t flags; /* enum rec_site_flag */
};

enum rec_thread_flag {
    REC_THREAD_SPLIT = 1 << 0,  /* the kernel was asked about its waits and faults */
    REC_THREAD_LASTED = 1 << 1, /* it was alive when the process exited */
};

/* A thread has two clocks. Its own stands still while the slow path works, and so is ticks less
   overhead_ticks. The unclaimed clock is that less claimed_ticks: it also skips the calls that were
   timed, and so leaves a timed call the time that no timed call inside it accounts for. */
struct rec_thread {
    rec_offset next;
    rec_offset contexts; /* a list; a context's parent is older, and the oldest is the root */
    rec_offset frames;   /* an array of rec_frame; [1..depth] are timed calls in progress */
    uint32_t depth;
    uint64_t last_ticks; /* when it last read the clock */
    int64_t overhead_ticks;
    uint64_t first_ticks;
    uint64_t earlier_ticks; /* last_ticks - first_ticks, summed over ended threads merged here */
    uint32_t pid; /* not the header's (0 if unknown) if a forked child has no file of its own */
    uint32_t tid; /* of the latest thread; 0 if unknown */
    uint32_t thread_count; /* above 1 once records of ended threads are reused */
    uint32_t flags;        /* enum rec_thread_flag */
    uint32_t path;         /* that of the innermost call in progress, timed or not; 0 for none */
    rec_offset sizes;      /* a list */
    int64_t claimed_ticks;
    uint64_t usage_ticks; /* when the kernel was last asked for the next two */
    uint64_t cpu_ns, faults;
    uint64_t last_cpu_ns;            /* cpu_ns when the process exited, with REC_THREAD_LASTED */
    char name[RECORDING_NAME_BYTES]; /* may lack its NUL */
    int64_t held_ticks; /* the part of overhead_ticks in which it was off the processor */
    /* Timed calls that stand for others, and those of them whose context was not the last one's. */
    uint64_t samples, scattered_samples;
};

enum rec_frame_flag {
    /* Was found in progress, and its return may go unseen: trust it only within the thread's path.
     */
    REC_FRAME_ADOPTED = 1 << 0,
};

struct rec_frame {
    rec_offset context;
    uint32_t flags;          /* enum rec_frame_flag */
    int64_t start_ticks;     /* on the thread's own clock */
    int64_t start_unclaimed; /* on its unclaimed clock */
    uint64_t began_ticks;    /* on the process's */
};

enum rec_context_flag {
    /* The function was already on the path. `parent` is the nearest context on the path without
       this flag, so that recursion does not grow the tree. */
    REC_CONTEXT_RECURSION = 1 << 0,
    /* Stands for all paths to its site that have no context of their own. It has no parent. */
    REC_CONTEXT_FOLDED = 1 << 1,
    /* Some of the calls that it made are in folded contexts. */
    REC_CONTEXT_FOLDED_CALLS = 1 << 2,
};

/* The calls of one function, from one site, under one parent, on one thread. Times are plain sums
   of clock readings; docs/recording-format.md says how they become figures. A timed call stands for
   itself and for some that were skipped. Its own time is what passed on the unclaimed clock. */
struct rec_context {
    uint64_t count; /* see rec_context_calls */
    uint64_t bytes;
    uint64_t sp;            /* the writer's */
    uint64_t timed_calls;   /* that returned */
    uint64_t skipped_calls; /* that those stand for */
    int64_t own_ticks;      /* of the timed calls, and of those that were left unfinished */
    int64_t skipped_ticks;  /* own time, once for each skipped call that a timed one stands for */
    int64_t
        total_ticks;    /* durations of both kinds, but for recursion that the tree does not show */
    uint64_t min_ticks; /* valid if timed_calls is not 0 */
    uint64_t max_ticks;
    rec_offset next;
    rec_offset parent;
    rec_offset site;    /* 0 for the root */
    uint32_t flags;     /* enum rec_context_flag */
    uint32_t path;      /* see rec_thread */
    rec_offset rows;    /* a list of rec_histogram_row, for the calls after the first ones */
    rec_offset tallies; /* lists */
    rec_offset file_uses;
    /* Of a timed call each: 1 + its bucket, and above RECORDING_BUCKET_BITS the logarithm of the
       calls that it stands for. 0 if unused. */
    uint16_t first_buckets[RECORDING_FIRST_BUCKETS];
};

/* The low 16 bits count down to the next timed call, and the rest is the count that is reached at
   zero. So one decrement both counts a call and tells whether to time it. */
static inline uint64_t rec_context_calls(uint64_t count)
{
    return (count >> 16) - (uint64_t)(int64_t)(int16_t)count;
}

enum rec_tally_kind {
    REC_TALLY_UNFINISHED, /* `calls` left after `ticks`, by a jump, a throw or a switch of stacks */
    /* In its own time: `ticks` blocked and `calls` page faults, or with `number` 1, preempted. */
    REC_TALLY_USAGE,
    /* Of the calls that it made and that are recursive or folded: `calls` that were timed,
       if `number` is 0, or else skipped, with their `ticks`; 2 for leaves and 1 for others. */
    REC_TALLY_NESTED,
    REC_TALLY_ERROR, /* `calls` that failed with the error `number` */
    REC_TALLY_LOCK,  /* `calls` that waited `ticks` for the lock at `number` in the object `link` */
    /* `ticks` of the program's own code before these calls, and after those of the context `link`.
       On the root: before the thread's end. */
    REC_TALLY_GAP,
    REC_TALLY_KINDS,
};

/* What only some contexts have. Tallies of one kind add up. */
struct rec_tally {
    rec_offset next;
    uint32_t kind; /* enum rec_tally_kind */
    uint64_t number;
    rec_offset link;
    uint32_t reserved;
    int64_t calls, ticks;
};

#define RECORDING_OTHER_FILES "(other files)"

/* A context's calls for one file. Uses with one name add up. */
struct rec_file_use {
    rec_offset next;
    rec_offset name;    /* text */
    uint32_t is_nested; /* in calls for the same file, as open is in fopen */
    uint32_t reserved;
    uint64_t calls, bytes, errors;
    uint64_t timed_calls; /* that returned; the times are theirs */
    int64_t total_ticks, own_ticks, wait_ticks;
};

/* How many calls had each size: [0] for 0, and [n] from 2^(n-1) to below 2^n. */
struct rec_sizes {
    rec_offset next;
    rec_offset site; /* stands for all sites of its function in its object */
    uint64_t calls[RECORDING_SIZE_BUCKETS];
};

/* A return address on a stack that was walked from a call of `context`. The sums are estimates of
   the allocations whose stacks had no further caller. */
struct rec_caller {
    rec_offset next;
    rec_offset inner; /* the frame that it called, which is older; 0 for the call's own site */
    rec_offset context;
    rec_offset object;
    uint64_t return_address; /* an ELF address */
    uint64_t call_parts, bytes;
};

enum rec_slow_call_flag {
    REC_SLOW_CALL_ADOPTED = 1 << 0, /* its start is an estimate */
    REC_SLOW_CALL_SPLIT = 1 << 1,
};

/* Rewritten when a slower or later call takes its place; `context` is 0 meanwhile. */
struct rec_slow_call {
    rec_offset next;
    rec_offset context;
    uint32_t tid;
    uint32_t flags;       /* enum rec_slow_call_flag */
    uint64_t began_ticks; /* on the process's clock */
    int64_t ticks, wait_ticks;
    rec_offset caller; /* the outermost; 0 if its stack was not walked */
    uint32_t reserved;
};

/* Buckets row * HISTOGRAM_ROW_BUCKETS and up, in ticks. Rows with one number add up. */
struct rec_histogram_row {
    rec_offset next;
    uint32_t row;
    uint32_t counts[HISTOGRAM_ROW_BUCKETS];
};

enum rec_note_kind {
    /* `object` loads these imports' addresses; calls through such a pointer are not seen. */
    REC_NOTE_ADDRESS_TAKEN,
    /* `object` may call these imports without its PLT, from code that was not patched. */
    REC_NOTE_NOT_PATCHED,
    /* The process asked to start these programs. One with no recording was not profiled. From
       version 2 the reader makes these notes, from rec_launch. */
    REC_NOTE_LAUNCHED,
    /* These functions of `object` were planned but not patched. */
    REC_NOTE_PLAN_SKIPPED,
    /* Only calls through a PLT are counted for these functions of `object`. Each line of this kind
       and the one before is a name and, unless the line above has the same, a tab and the reason.
     */
    REC_NOTE_ENTRY_SKIPPED,
};

/* What the recording may be missing. */
struct rec_note {
    rec_offset next;
    uint32_t kind; /* enum rec_note_kind */
    rec_offset object;
    rec_offset names; /* text: one name to a line */
};

/* The requests to start programs with one file name. Duplicates are possible. */
struct rec_launch {
    rec_offset next;
    rec_offset path; /* text: as first given */
    uint32_t count;
    uint32_t pid;     /* that made the latest by an exec; 0 if it was a spawn */
    uint64_t unix_ns; /* of the latest */
};

_Static_assert(offsetof(struct rec_header, launches) + 4 == RECORDING_V1_HEADER_BYTES &&
                   sizeof(struct rec_header) % 8 == 0,
               "the layout is an ABI");
_Static_assert(sizeof(struct rec_object) == 48, "the layout is an ABI");
_Static_assert(sizeof(struct rec_function) == 32, "the layout is an ABI");
_Static_assert(sizeof(struct rec_site) == 48, "the layout is an ABI");
_Static_assert(sizeof(struct rec_thread) == 152, "the layout is an ABI");
_Static_assert(sizeof(struct rec_frame) == 32, "the layout is an ABI");
_Static_assert(sizeof(struct rec_context) == 128, "the layout is an ABI");
_Static_assert(sizeof(struct rec_tally) == 40, "the layout is an ABI");
_Static_assert(sizeof(struct rec_file_use) == 72, "the layout is an ABI");
_Static_assert(sizeof(struct rec_sizes) == 384, "the layout is an ABI");
_Static_assert(sizeof(struct rec_slow_call) == 48, "the layout is an ABI");
_Static_assert(sizeof(struct rec_caller) == 40, "the layout is an ABI");
_Static_assert(sizeof(struct rec_histogram_row) == 72, "the layout is an ABI");
_Static_assert(sizeof(struct rec_launch) == 24, "the layout is an ABI");
_Static_assert(sizeof(struct rec_note) == 16, "the layout is an ABI");

#endif
