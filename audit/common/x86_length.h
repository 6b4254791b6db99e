/* Finds where an x86-64 instruction ends and which of its bytes depend on its own address.
   Covers legacy, VEX, EVEX and XOP encodings. Freestanding and signal-safe; runs on any host. */
#ifndef AUDITPROF_COMMON_X86_LENGTH_H
#define AUDITPROF_COMMON_X86_LENGTH_H

#include "instruction.h"

enum { X86_MAX_INSTRUCTION_BYTES = 15, X86_BREAKPOINT = 0xcc };

enum x86_map {
    X86_MAP_PRIMARY,
    X86_MAP_0F,
    X86_MAP_0F38,
    X86_MAP_0F3A,
    X86_MAP_VECTOR, /* any VEX, EVEX or XOP instruction */
};

/* The `_at` fields are offsets from the instruction's first byte. */
struct x86_instruction {
    uint8_t length;
    uint8_t map; /* enum x86_map */
    uint8_t opcode_at;
    uint8_t rex;          /* 0 if it has none */
    uint8_t modrm_at;     /* 0 if it has none */
    uint8_t rip_at;       /* a 32-bit displacement from the instruction's end; 0 if it has none */
    uint8_t branch_at;    /* a relative branch's displacement, which ends it; 0 if it has none */
    uint8_t branch_bytes; /* 1 or 4 */
};

/* Reads at most `available` bytes. Returns false if they end too soon or hold no instruction whose
   length is certain. An undefined opcode inside a regular map may still be given a length. */
bool x86_decode(const uint8_t *code, size_t available, struct x86_instruction *instruction);

enum flow x86_flow(const uint8_t *code, const struct x86_instruction *instruction);

/* From the instruction's first byte to what rip_at or branch_at refers to. One must be set. */
int64_t x86_target_offset(const uint8_t *code, const struct x86_instruction *instruction);

#endif
