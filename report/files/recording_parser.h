/* What the two halves of the recording's parser share. */
#ifndef AUDITPROF_FILES_RECORDING_PARSER_H
#define AUDITPROF_FILES_RECORDING_PARSER_H

#include "files/records.h"
#include "profile/profile.h"

struct recording {
    const void *bytes; /* aligned to 8 */
    size_t size;
    bool follows_exec; /* an earlier recording has counted its process and main thread */
    /* If its process is alive: the monotonic time now, and whether a thread of it is. */
    uint64_t now_ns;
    bool (*thread_is_alive)(uint32_t pid, uint32_t tid);

    /* Results. */
    const char *program;
    uint64_t start_unix_ns, wall_ns;
};

/* From the duration that a call showed to its true one. Of what is left after `fixed_ns`, the
   first `scaled_ns` hold the cost of nested calls, and count by `share`; the rest was a stall. */
struct duration_scale {
    double fixed_ns, scaled_ns, share;
};

/* What became of a context record. */
struct parsed_context {
    uint32_t index; /* in the profile */
    uint32_t pid;
    const char *thread_name;
    struct duration_scale scale;
};

struct parser {
    struct records records;
    struct rec_header header;
    struct recording *recording;
    struct profile *profile;
    double ns_per_tick;                           /* 0 if the recording has no times */
    uint64_t end_ticks;                           /* the latest moment seen so far */
    uint64_t threads_cpu_ns;                      /* of those seen so far, profiler included */
    struct index_map objects, functions, callers; /* from offsets to the profile's indexes */
    struct index_map first_records;               /* from the profile's functions to offsets */
    bool has_namesakes; /* several records are one function of the profile */
    /* By a context's offset over its size: its place in its thread's list. A hash map of a million
       contexts would miss the cache at every look-up. */
    ARRAY(uint32_t) places;
    /* Of the contexts that other records refer to: from offsets to `wanted_contexts`. */
    struct index_map wanted_offsets;
    ARRAY(struct parsed_context) wanted_contexts;
};

static inline size_t function_bytes(const struct parser *parser)
{
    return parser->header.version == 1 ? offsetof(struct rec_function, address)
                                       : sizeof(struct rec_function);
}

/* NO_INDEX for offset 0. */
uint32_t parser_object(struct parser *parser, rec_offset offset);
uint32_t parser_function(struct parser *parser, rec_offset offset);

/* Asks, before the threads are read, what will become of a context; and tells afterwards. */
void parser_want_context(struct parser *parser, rec_offset offset);
const struct parsed_context *parser_wanted_context(const struct parser *parser, rec_offset offset);

/* `caller` is the profiled function that made a tail call, or NO_INDEX. */
uint32_t parser_site(struct parser *parser, const struct rec_site *record, uint32_t caller);

uint64_t parser_duration_ns(const struct parser *parser, const struct duration_scale *scale,
                            double ticks);
/* Add one of a recording's buckets, or a list of its rows, to a histogram. */
void parser_add_bucket(struct parser *parser, struct latency *latency,
                       const struct duration_scale *scale, uint64_t bucket, uint64_t calls);
void parser_add_rows(struct parser *parser, struct latency *latency,
                     const struct duration_scale *scale, rec_offset first);

/* Ticks may wrap, so only their differences mean anything. */
static inline int64_t ticks_between(uint64_t from, uint64_t to)
{
    return (int64_t)(to - from);
}

static inline uint64_t later_ticks(uint64_t a, uint64_t b)
{
    return ticks_between(a, b) > 0 ? b : a;
}

static inline uint64_t parser_ns(const struct parser *parser, double ticks)
{
    return saturating_round(ticks * parser->ns_per_tick);
}

static inline uint64_t parser_unix_ns(const struct parser *parser, uint64_t ticks)
{
    return parser->header.start_unix_ns +
           parser_ns(parser, (double)ticks_between(parser->header.start_ticks, ticks));
}

static inline uint32_t site_figures_flags(const struct rec_site *site)
{
    return (site->flags & REC_SITE_SIZED ? FIGURES_SIZED : 0) |
           (site->flags & REC_SITE_FALLIBLE ? FIGURES_FALLIBLE : 0);
}

#endif
