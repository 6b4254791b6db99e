/* The layout of a saved profile, which its reader and its writer both follow. */
#ifndef AUDITPROF_FILES_SAVED_LAYOUT_H
#define AUDITPROF_FILES_SAVED_LAYOUT_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum {
    SAVED_VERSION = 2,
    SAVED_MAX_CONTENT_BYTES = 1 << 30,
    /* Content beyond the free bytes is at most this many times the size of the body. */
    SAVED_MAX_INFLATION = 32,
    SAVED_FREE_CONTENT_BYTES = 4 << 20,
    SAVED_MAX_RUNS = 10000,
};

/* Little-endian. The body follows: a zlib stream, then any padding. */
struct saved_header {
    char magic[8];
    uint32_t version;
    uint32_t content_bytes;
    uint32_t body_bytes;
    uint32_t body_crc32;
};

/* In the order of the file. */
enum saved_table {
    SAVED_RUNS,
    SAVED_PROCESSES,
    SAVED_THREADS,
    SAVED_OBJECTS,
    SAVED_FUNCTIONS,
    SAVED_SITES,
    SAVED_NOTES,
    SAVED_CONTEXTS,
    SAVED_BREAKDOWNS,
    SAVED_PLACES,
    SAVED_SAMPLED_THREADS,
    SAVED_SAMPLES,
    SAVED_CALLERS,
    SAVED_SLOW_CALLS,
    SAVED_TABLES,
};

enum saved_kind { SAVED_END, SAVED_NUMBER, SAVED_TEXT, SAVED_INDEX, SAVED_HISTOGRAM };

/* A member of one of the profile's structs. */
struct saved_field {
    size_t offset, bytes;
    uint64_t most; /* for a number, if not all that fits */
    enum saved_kind kind;
    enum saved_table table; /* for an index */
    bool optional;          /* a text may be NULL, or an index NO_INDEX */
    uint32_t since;         /* the version that added it, or 0; in older files it is zero or NULL */
};

/* One of the profile's arrays. A new table also needs a case in the reader's add_item. */
struct saved_layout {
    size_t offset, item_bytes;        /* of the array in struct profile */
    const struct saved_field *fields; /* ends with SAVED_END */
    uint32_t since;
};

extern const struct saved_layout saved_layouts[SAVED_TABLES];

/* The fewest body bytes that may hold so much content. */
static inline uint32_t saved_least_body_bytes(uint32_t content_bytes)
{
    if (content_bytes <= SAVED_FREE_CONTENT_BYTES)
        return 0;
    return (content_bytes - SAVED_FREE_CONTENT_BYTES) / SAVED_MAX_INFLATION;
}

#endif
