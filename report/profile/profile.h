/* Everything known about some runs. Items refer to each other by index, with NO_INDEX for none.
   Readers have validated every index, and no text is NULL unless its comment says so. Texts are
   interned, so equal texts have equal pointers; they are as recorded, and not yet safe to print. */
#ifndef AUDITPROF_PROFILE_PROFILE_H
#define AUDITPROF_PROFILE_PROFILE_H

#include "base/index_map.h"
#include "base/memory.h"
#include "base/string_pool.h"
#include "common/recording.h"
#include "profile/figures.h"

/* What the kernel's sampler could see of a run. */
enum sampling { SAMPLING_NONE, SAMPLING_OFF, SAMPLING_REFUSED, SAMPLING_USER, SAMPLING_ALL };

/* One repeat of a job. When inputs merge, the Nth run of each joins the profile's Nth run. */
struct run {
    const char *program; /* the path of the first process's program */
    uint64_t start_unix_ns;
    uint64_t wall_ns;        /* first event to last, profiler included; summed over inputs */
    uint32_t input_count;    /* differs between runs if the inputs' numbers of repeats did */
    uint32_t other_commands; /* in a folder: the unrelated processes of other programs */
    int32_t exit_status;     /* as a shell gives it, if the launcher saw the command fail; else 0 */
    /* What the kernel told the launcher of the command and the descendants that it waited for,
       profiler included. 0 without the launcher. */
    uint64_t elapsed_ns, cpu_ns, peak_bytes;
    uint64_t queued_ns; /* of elapsed_ns: behind other programs, for a processor; 0 if unknown */
    enum sampling sampling;
    uint64_t sample_count;
};

enum process_flag {
    /* Below this bit are those of enum rec_header_flag. */
    PROCESS_RUNNING = 1 << 16,     /* alive when it was read */
    PROCESS_OTHERS_LOST = 1 << 17, /* since its run began, programs found no room to record */
};

/* One process image: an exec begins another with the same pid. */
struct process {
    uint32_t run;
    uint32_t pid;   /* 0 when merged by program */
    uint32_t count; /* of the processes that it stands for; 0 if another image counts for it */
    uint32_t flags; /* enum rec_header_flag and enum process_flag */
    uint64_t birth; /* tells apart processes with one pid */
    uint64_t start_unix_ns;
    const char *program;                            /* a path */
    const char *include, *exclude, *from, *planned; /* the recording's filters; "" if unset */
    enum rec_mode mode;
    enum rec_engine engine;
    enum rec_clock clock;
    uint16_t machine;       /* ELF e_machine */
    uint64_t clock_step_ps; /* 0 if not measured */
    uint64_t lost_calls, lost_bindings;
    uint32_t version;    /* of the recording's format; before 2, the figures below are all 0 */
    uint64_t cpu_ns;     /* all that the kernel charged to this image, profiler included */
    uint64_t loading_ns; /* the part of it before the first constructor, profiler left out */
    uint64_t setup_ns;   /* the profiler's part that is in no thread's overhead_ns */
    uint64_t peak_bytes; /* resident, profiler left out; of the largest process when merged */
};

struct thread {
    uint32_t process;
    uint32_t tid;         /* 0 if unknown or when merged by program */
    uint32_t count;       /* as for a process */
    uint64_t active_ns;   /* first event to last, less overhead_ns: what shares are shares of */
    uint64_t overhead_ns; /* the profiler's cost, which is out of every other time */
    const char *name;     /* the kernel's; "" if unknown, or if merged threads differ in it */
    uint64_t cpu_ns;      /* the part of active_ns on a processor, in calls or between them */
    uint64_t faults;
    uint64_t held_ns; /* preempted in the profiler's code; in no other time */
};

struct object {
    const char *path;
    const char *name;     /* the file name */
    const char *build_id; /* in hexadecimal; "" if there is none */
    /* Why the names that were found in it fall short. A saved profile must still tell. */
    const char *problem; /* a sentence, or "" */
    uint8_t is_stripped_program;
};

/* One for each pair of mangled name and library name, unless --functions counted namesakes. */
struct function {
    const char *mangled;
    const char *name;       /* demangled; the mangled name until then, or with --no-demangle */
    const char *short_name; /* the same with no parameters or template arguments */
    const char *library;    /* the object's name */
    uint32_t object;        /* the first one seen with that name */
    uint32_t flags;         /* enum rec_function_flag */
    uint64_t address;       /* in `object`, as in struct rec_function; 0 if unknown */
};

enum site_kind {
    SITE_CALL,      /* `object` and `return_address` are set */
    SITE_TAIL_CALL, /* a profiled function jumped here: `tail_caller`, unless NO_INDEX */
    SITE_UNKNOWN,   /* generated code */
    SITE_FOLDED,    /* the recording had no room to say */
    /* Only in a processor profile (cpu/cpu_profile.h). Nobody counted the calls from these. */
    SITE_SAMPLED, /* seen on a sampled stack */
    SITE_ROOT,    /* there is no caller, and the source's texts are "" */
};

enum site_route { ROUTE_DIRECT, ROUTE_INDIRECT, ROUTE_TAIL_CALL };

/* What the binaries say of a site. Saved profiles carry it. */
struct site_source {
    const char *mangled;    /* the caller; NULL until the site is resolved */
    const char *name;       /* as in struct function */
    const char *short_name; /* as in struct function */
    const char *library;    /* the caller's file name; "" if unknown */
    const char *file;       /* "" if unknown */
    uint32_t line;          /* 0 if unknown */
    enum site_route route;
    uint64_t address; /* of the instruction, as an ELF address in `library`; 0 if unknown */
};

/* A place that calls one function. */
struct site {
    enum site_kind kind;
    uint32_t function;
    uint32_t object;
    uint32_t from_object; /* whose import was called; NO_INDEX for a planned function */
    uint32_t tail_caller;
    uint64_t return_address; /* an ELF address, with ARM's Thumb bit */
    struct site_source source;
};

/* The calls from one site, under one parent, on one thread. Recursive calls hang under the nearest
   call on their path that is not recursive; their total_ns is in the outer call's, not theirs. */
struct context {
    uint32_t thread;
    uint32_t parent; /* a lower index, of the same thread; NO_INDEX at the top */
    uint32_t site;
    uint32_t function; /* the site's */
    /* Only in a processor profile: the function's own line at which self_ns was sampled. */
    const char *file; /* may be NULL */
    uint32_t line;
    struct figures figures;
};

/* Something that the recording may have missed. */
struct note {
    enum rec_note_kind kind;
    uint32_t object;        /* may be NO_INDEX */
    const char *name;       /* a mangled name, or a launched program */
    const char *reason;     /* why a planned function was skipped; else "" */
    const char *short_name; /* as in struct function */
};

/* The calls of one site on one thread, told apart by something other than their path. */
enum breakdown_kind {
    /* `calls` of at least `number` bytes and fewer than twice that; `number` is 0 or a power of 2.
       The site stands for all of its function's in the same calling object. */
    BREAKDOWN_SIZE,
    BREAKDOWN_ERROR, /* `calls` that failed with the error `number`, which is 0 if unknown */
    /* `calls`, `bytes`, `errors` and times for the file, pipe or socket `text`. With
       `earlier_site`, they were made inside that site's calls for the same file. */
    BREAKDOWN_PATH,
    /* `calls` that had to wait, and their `wait_ns`, for the lock at ELF address `number` in
       `object`, or with NO_INDEX at that address in memory. `text` is its symbol, once known. */
    BREAKDOWN_LOCK,
    /* An estimate, in `self_ns`, of processor time outside all calls: after `earlier_site` returned
       and before `site` was called. NO_INDEX stands for the thread's start or end. */
    BREAKDOWN_GAP,
    /* The loader's work, named `text`: a dlopen, or constructors of `object`. With `number`, the
       one at that ELF address. Its time is also in the self time of `site`, unless NO_INDEX. */
    BREAKDOWN_SPAN,
    BREAKDOWN_KINDS,
};

struct breakdown {
    enum breakdown_kind kind;
    uint32_t thread;
    uint32_t site;
    uint32_t earlier_site, object; /* NO_INDEX unless the kind says otherwise */
    uint64_t number;
    const char *text;
    struct figures figures;
};

enum slow_call_flag {
    SLOW_CALL_IN_PROGRESS = 1 << 0, /* when it was read, or when its process ended */
    SLOW_CALL_ESTIMATED = 1 << 1,   /* its start was not read from the clock */
    SLOW_CALL_SPLIT = 1 << 2,       /* wait_ns was measured */
    SLOW_CALL_CUT_OFF = 1 << 3,     /* its process was killed at an unknown time: it took longer */
    SLOW_CALL_WALKED = 1 << 7,      /* `caller` is set */
};

/* One of the slowest calls, or one in progress. Its callers are its context's ancestors. */
struct slow_call {
    uint32_t context;
    uint32_t pid, tid;
    const char *thread_name;
    uint64_t start_unix_ns;
    uint64_t duration_ns, wait_ns; /* both with nested calls */
    uint32_t flags;                /* enum slow_call_flag */
    uint32_t caller;               /* the outermost on its stack, or NO_INDEX */
};

enum place_kind {
    PLACE_CODE,
    PLACE_LOADING,         /* exec and the loader, before any code of the program's */
    PLACE_GENERATED,       /* code that is in no file */
    PLACE_UNKNOWN_CALLERS, /* the root of a stack that could not be unwound to its end */
    PLACE_PROFILER,        /* our own code, and the kernel's on its behalf */
};

enum { PLACE_MAX_DEPTH = 255 };

/* An instruction on a sampled stack. Once resolved, it has one place for each function that it is
   in: depth 0 is the innermost, and each is inlined into the next. Samples refer to depth 0. */
struct place {
    enum place_kind kind;
    uint32_t object;
    uint32_t depth;
    uint64_t address;          /* an ELF address; in a caller, the return address minus 1 */
    uint64_t entry;            /* where the function that really holds it begins; 0 if unknown */
    struct site_source source; /* the function and line at this depth */
};

/* A thread as the sampler saw it. Its process may have no recording. */
struct sampled_thread {
    uint32_t run;
    uint32_t pid, tid;      /* 0 when merged */
    uint64_t start_unix_ns; /* with `pid` and `program`, as in its struct process if it has one */
    const char *program;
    const char *name;
};

/* A frame in a thread's tree of sampled stacks. */
struct sample {
    uint32_t thread; /* a sampled thread */
    uint32_t parent; /* a lower index, of the same thread; NO_INDEX at the top */
    uint32_t place;
    uint64_t cpu_ns; /* of the samples whose innermost frame it was */
};

/* A frame on a stack that the module walked from a call of `context`, as in struct rec_caller. */
struct caller {
    uint32_t context;
    uint32_t inner; /* a lower index, of the same context; NO_INDEX at the call's own site */
    uint32_t place;
    uint64_t call_parts, bytes;
};

/* For qsort: the longest first. */
int slow_call_compare(const void *left, const void *right);

enum profile_detail {
    /* Processes of one run with the same program and settings are one process with one thread, so
       memory follows the code that ran, not the number of processes or inputs. */
    DETAIL_PROGRAMS,
    DETAIL_SITES, /* the same, and no context has a parent: enough for rows by function */
    DETAIL_THREADS,
};

struct profile {
    enum profile_detail detail;
    /* A first input with very many processes is then read with DETAIL_PROGRAMS. */
    bool may_merge_processes;
    /* Readers leave the weights of samples in the histograms, which only then can be subtracted. */
    bool keeps_weights;
    ARRAY(struct run) runs;
    ARRAY(struct process) processes;
    ARRAY(struct thread) threads;
    ARRAY(struct object) objects;
    ARRAY(struct function) functions;
    ARRAY(struct site) sites;
    ARRAY(struct context) contexts;
    ARRAY(struct note) notes;
    ARRAY(struct breakdown) breakdowns;
    ARRAY(struct slow_call) slow_calls;
    ARRAY(struct place) places;
    ARRAY(struct sampled_thread) sampled_threads;
    ARRAY(struct sample) samples;
    ARRAY(struct caller) callers;
    struct index_map place_map, sampled_thread_map, sample_map, caller_map;
    size_t trimmed_slow_calls; /* how many were left when they were last trimmed */
    struct string_pool strings;
    struct index_map notes_by_name; /* the key is a name, and in `c` a count from 0 */
    struct index_map process_map, thread_map, object_map, function_map, site_map, context_map,
        note_map, breakdown_map;
};

struct profile *profile_new(enum profile_detail detail);
void profile_free(struct profile *profile);

/* Each of these adds an item or merges it into an equal one, and returns its index. They copy the
   texts. */
void profile_add_run(struct profile *profile, uint32_t index, const struct run *run);
uint32_t profile_add_process(struct profile *profile, const struct process *process);
uint32_t profile_add_thread(struct profile *profile, const struct thread *thread);
uint32_t profile_add_object(struct profile *profile, const char *path, const char *build_id);
uint32_t profile_add_function(struct profile *profile, const char *mangled, uint32_t object,
                              uint32_t flags, uint64_t address);
uint32_t profile_add_site(struct profile *profile, const struct site *site);
uint32_t profile_add_context(struct profile *profile, uint32_t thread, uint32_t parent,
                             uint32_t site, const struct figures *figures);
/* Finds the context in `known`, or else appends it with no figures. */
uint32_t profile_intern_context(struct profile *profile, struct index_map *known, uint32_t thread,
                                uint32_t parent, uint32_t site);
void profile_add_note(struct profile *profile, const struct note *note);
void profile_add_breakdown(struct profile *profile, const struct breakdown *breakdown);

/* Where processes merge, memory stays bounded: of each function's slow calls, only the longest
   MERGED_SLOW_CALLS are sure to be kept. */
enum { MERGED_SLOW_CALLS = 256 };
void profile_add_slow_call(struct profile *profile, const struct slow_call *call);

struct site_source profile_copy_source(struct profile *profile, const struct site_source *source);
/* Adds the object with what is known of its names. */
uint32_t profile_merge_object(struct profile *profile, const struct object *object);

void profile_set_source(struct profile *profile, uint32_t site, const struct site_source *source);

/* These return NO_INDEX if there is none. */
uint32_t profile_find_breakdown(const struct profile *profile, const struct breakdown *breakdown);
uint32_t profile_find_context(const struct profile *profile, uint32_t thread, uint32_t parent,
                              uint32_t site);

/* Adds all of `other`, whose run 0 joins run `first_run`: 0 to merge shards, runs.count to append
   repeats. */
void profile_merge(struct profile *profile, const struct profile *other, uint32_t first_run);

/* Leaves what happened since `earlier`, an older reading of the same recordings. Both have
   DETAIL_THREADS. Contexts in which nothing happened stay, with no calls, and make no rows. Slow
   calls stay if they ended since, or are in progress. */
void profile_subtract(struct profile *profile, const struct profile *earlier);

/* The object whose code made a site's calls; NO_INDEX if it is not known. */
static inline uint32_t profile_calling_object(const struct profile *profile,
                                              const struct site *site)
{
    if (site->from_object != NO_INDEX)
        return site->from_object;
    return site->tail_caller != NO_INDEX && site->object == NO_INDEX
               ? profile->functions.items[site->tail_caller].object
               : site->object;
}

/* Whether the function itself made a resolved site's calls. NO_INDEX is the top of a stack. */
static inline bool profile_is_made_by(const struct profile *profile, const struct site *site,
                                      uint32_t function)
{
    if (site->kind == SITE_ROOT || function == NO_INDEX)
        return site->kind == SITE_ROOT;
    if (site->kind == SITE_TAIL_CALL)
        return site->tail_caller == function;
    const struct function *candidate = &profile->functions.items[function];
    return site->source.mangled == candidate->mangled && site->source.library == candidate->library;
}

/* Whether the function's own library made a site's calls. */
static inline bool profile_is_internal(const struct profile *profile, const struct site *site)
{
    uint32_t object = profile_calling_object(profile, site);
    return object != NO_INDEX &&
           profile->objects.items[object].name == profile->functions.items[site->function].library;
}

static inline const struct process *profile_process_of(const struct profile *profile,
                                                       const struct context *context)
{
    return &profile->processes.items[profile->threads.items[context->thread].process];
}

#endif
