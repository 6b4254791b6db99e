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

struct parser {
    struct records records;
    struct rec_header header;
    struct recording *recording;
    struct profile *profile;
    double ns_per_tick;                  /* 0 if the recording has no times */
    uint64_t end_ticks;                  /* the latest moment seen so far */
    struct index_map objects, functions; /* from offsets to the profile's indexes */
    /* By a context's offset over its size: its place in its thread's list. A hash map of a million
       contexts would miss the cache at every look-up. */
    ARRAY(uint32_t) places;
};

static inline size_t function_bytes(const struct parser *parser)
{
    return parser->header.version == 1 ? offsetof(struct rec_function, address)
                                       : sizeof(struct rec_function);
}

/* NO_INDEX for offset 0. */
uint32_t parser_object(struct parser *parser, rec_offset offset);
uint32_t parser_function(struct parser *parser, rec_offset offset);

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

#endif
