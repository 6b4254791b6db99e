/* Chooses the functions whose code the page embeds: those that samples hit most, the callers and
   callees of the heaviest call sites, then functions that those call directly, up to a fixed amount
   of code. */
#ifndef AUDITPROF_PAGE_HOT_CODE_H
#define AUDITPROF_PAGE_HOT_CODE_H

#include "page/contents.h"
#include "query/names.h"
#include "symbols/listing.h"

struct hot_function {
    struct binary *binary;
    const struct listing *listing;
    const struct listing_row *rows; /* the listing's, or a part of a very long one */
    size_t row_count;
    ARRAY(uint32_t) frames; /* those whose own code it is */
    uint64_t sampled_ns;    /* in all of its instructions */
};

/* A site whose calls one instruction led to. */
struct hot_call {
    uint32_t site;
    uint32_t next; /* of the same instruction, or NO_INDEX */
    bool onward;   /* the instruction called another function, which jumped on from the site */
};

/* An instruction that samples hit. */
struct hot_spot {
    const struct place *place;
    uint64_t ns;
};

struct hot_code {
    ARRAY(struct hot_function) functions; /* the heaviest first */
    struct index_map by_start;
    uint32_t *of_function;        /* for each profiled function; may be NO_INDEX */
    struct index_map first_calls; /* by instruction, the start of a chain in `calls` */
    ARRAY(struct hot_call) calls;
    struct index_map spot_indexes; /* by instruction */
    ARRAY(struct hot_spot) spots;
    size_t row_count;
};

struct hot_code hot_code_choose(struct names *names, const struct contents *contents);

/* Each of these may return NO_INDEX. */
uint32_t hot_code_function_at(const struct hot_code *code, struct binary *binary, uint64_t address);
uint32_t hot_code_first_call(const struct hot_code *code, struct binary *binary, uint64_t address);
uint32_t hot_code_spot(const struct hot_code *code, struct binary *binary, uint64_t address);

void hot_code_free(struct hot_code *code);

#endif
