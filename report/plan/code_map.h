/* An object's functions, and how its code and data refer to each address in its code. */
#ifndef AUDITPROF_PLAN_CODE_MAP_H
#define AUDITPROF_PLAN_CODE_MAP_H

#include "base/memory.h"
#include "plan/isa.h"
#include "symbols/function_table.h"

enum routine_fact {
    FACT_COLD = 1 << 0,   /* not a function: a part that the compiler moved out of one */
    FACT_NESTED = 1 << 1, /* begins inside another routine */
    FACT_UNDECODABLE = 1 << 2,
    FACT_LOOPS_TO_ENTRY = 1 << 3,
    FACT_CALLS_OWN_INTERIOR = 1 << 4,
    /* It keeps something across its calls where the ABI lets a callee overwrite it. */
    FACT_TRUSTS_CALLEES = 1 << 5,
};

/* The code at one address, under all its names. */
struct routine {
    struct code_span code; /* `bytes` is NULL if the file holds no code there */
    const struct isa *isa;
    const struct function_symbol *symbols;
    uint32_t symbol_count;
    uint32_t facts;
    uint32_t padding_before_bytes; /* that no other code falls into */
    uint32_t piece;                /* an index; 0 if it is nested or has no code */
};

/* Pieces cover each section: a gap, which may be empty, then a routine and a gap in turn. */
struct piece {
    struct code_span code;
    struct routine *routine; /* NULL for a gap: padding, or functions that were stripped */
    bool is_swept;
};

/* A routine's, without its padding. */
struct instructions {
    const struct routine *routine;
    struct instruction *items;
    size_t count, capacity;
    bool has_undecodable;
};

enum { USUAL_ACCESS_BYTES = 8 }; /* of an instruction that reads code as data */

enum mark {
    MARK_REACHED, /* a function begins here, or an instruction branches or refers to it */
    MARK_POINTED, /* a word of data may point here */
    MARK_CALLED,
    MARK_READS_SCRATCH, /* on entry */
    MARK_TRUSTED,       /* called by a routine with FACT_TRUSTS_CALLEES */
    MARK_WATCHED,       /* a chosen routine's patch may replace it */
    MARK_COUNT,
};

struct code_map {
    struct binary *binary;
    const struct isa *isa;          /* of the gaps */
    ARRAY(struct routine) routines; /* sorted by address */
    ARRAY(struct code_span) sections;
    ARRAY(struct piece) pieces;
    struct instructions decoded;
    uint64_t start; /* the marks cover the sections and what lies between them */
    size_t size;
    uint64_t *marks[MARK_COUNT];
};

/* Lists the routines. Nothing is marked yet, and few facts are known: see survey.h. */
void code_map_init(struct code_map *map, struct binary *binary);
void code_map_free(struct code_map *map);

/* The last routine that begins at or below the address, if that reaches it; else NULL. */
struct routine *code_map_routine_at(const struct code_map *map, uint64_t address);

/* From the address to the end of its section; empty if it is in none. */
struct code_span code_map_code_from(const struct code_map *map, uint64_t address);

/* Valid until another routine is decoded; asking again until then costs nothing. */
const struct instructions *code_map_decode(struct code_map *map, const struct routine *routine);

/* Where the suffix begins that marks a name as a cold part's; NULL for a function's name. */
const char *routine_part_suffix(const char *name);

/* Whether `part` is the routine or was split from it. */
bool routine_belongs_to(const struct routine *part, const struct routine *routine);

static inline bool routine_holds(const struct routine *routine, uint64_t address)
{
    return address - routine->code.address < routine->code.size;
}

/* Addresses outside the code are ignored. */
static inline void code_map_mark(struct code_map *map, enum mark mark, uint64_t address)
{
    uint64_t at = address - map->start;
    if (at < map->size)
        map->marks[mark][at / 64] |= UINT64_C(1) << at % 64;
}

static inline bool code_map_marked(const struct code_map *map, enum mark mark, uint64_t address)
{
    uint64_t at = address - map->start;
    return at < map->size && map->marks[mark][at / 64] >> at % 64 & 1;
}

static inline bool code_map_any_marked(const struct code_map *map, enum mark mark, uint64_t address,
                                       uint64_t bytes)
{
    uint64_t end = address + bytes - map->start;
    if (end >= map->size + bytes)
        return false;
    uint64_t at = end > bytes ? end - bytes : 0, found = 0;
    for (end = end < map->size ? end : map->size; at < end; at += 64 - at % 64) {
        uint64_t word = map->marks[mark][at / 64] >> at % 64;
        found |= end - at < 64 ? word << (64 - (end - at)) : word;
    }
    return found;
}

#endif
