/* A function's disassembly, for x86-64, AArch64, ARM and Thumb. */
#ifndef AUDITPROF_SYMBOLS_LISTING_H
#define AUDITPROF_SYMBOLS_LISTING_H

#include "symbols/function_table.h"
#include "symbols/location.h"

enum assembly_syntax { SYNTAX_INTEL, SYNTAX_ATT, SYNTAX_COUNT };

enum instruction_kind {
    INSTRUCTION_OTHER,
    INSTRUCTION_CALL,
    INSTRUCTION_JUMP,    /* conditional or not */
    INSTRUCTION_UNKNOWN, /* not decoded; its length is still right */
    INSTRUCTION_DATA,    /* a literal pool or a jump table */
};

struct listing_row {
    uint64_t address; /* equals call_site.address for a recorded call */
    const uint8_t *bytes;
    unsigned size;
    enum instruction_kind kind;
    const char *text[SYNTAX_COUNT]; /* the two are the same on ARM */
    uint64_t target;                /* of a direct call or jump; else 0 */
    /* The mangled name or label of the function that a call, or a jump out of this function, leads
       to, looking through the PLT and the GOT; else NULL. */
    const char *target_name;
    bool target_imported;            /* bound by the loader, so maybe in another object */
    const struct location *location; /* never NULL */
};

/* A row's bytes in hexadecimal, in memory order. */
struct opcode_text {
    char text[64];
};
struct opcode_text listing_opcodes(const struct listing_row *row);

struct listing {
    const char *label; /* see function_label */
    struct listing_row *rows;
    size_t row_count;
};

enum { LISTING_MAX_BYTES = 4 << 20 };

/* Whether listing_at would succeed, at no cost. */
bool listing_is_possible(struct binary *binary, const struct function_symbol *function);

/* Lists the function that holds `address`, up to LISTING_MAX_BYTES. Returns NULL if there is none,
   its code is missing or the architecture is another. Lives as long as the finder. */
const struct listing *listing_at(struct binary *binary, uint64_t address);

#endif
