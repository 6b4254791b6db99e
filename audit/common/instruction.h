/* What one instruction does to control, the stack and a few registers. The module, the planner and
   the reporter share these decoders. Freestanding and signal-safe; they run on any host. */
#ifndef AUDITPROF_COMMON_INSTRUCTION_H
#define AUDITPROF_COMMON_INSTRUCTION_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum flow {
    FLOW_NEXT,
    FLOW_CONDITIONAL,
    FLOW_CALL,
    FLOW_INDIRECT_CALL,
    /* From here on, the next instruction does not follow. */
    FLOW_JUMP,
    FLOW_INDIRECT_JUMP,
    FLOW_RETURN,
    FLOW_TRAP,
};

enum trait {
    TRAIT_PADDING = 1 << 0,
    TRAIT_LANDING_PAD = 1 << 1,      /* only marks where an indirect call may land */
    TRAIT_ALSO_LANDING_PAD = 1 << 2, /* does that as well as its own work */
    TRAIT_TAKES_ADDRESS = 1 << 3,    /* of `target` */
    TRAIT_ACCESSES_TARGET = 1 << 4,
    TRAIT_SAVES_LINK = 1 << 5,      /* on the stack; on ARMv7, in the module, any push */
    TRAIT_SETS_FRAME = 1 << 6,      /* copies the stack pointer to the frame pointer */
    TRAIT_LOSES_STACK = 1 << 7,     /* changes the stack pointer by an unknown amount */
    TRAIT_ACCESSES_STACK = 1 << 8,  /* at the stack pointer plus `offset` */
    TRAIT_ACCESSES_FRAME = 1 << 9,  /* at the frame pointer plus `offset` */
    TRAIT_SWITCHES_STACK = 1 << 10, /* gives the stack pointer a value from elsewhere */
    TRAIT_ENTERS_KERNEL = 1 << 11,
    TRAIT_BREAKPOINT = 1 << 12,  /* a debugger's, which may hide any instruction */
    TRAIT_READS_TABLE = 1 << 13, /* x86-64: of words, which may begin at address `offset` */
};

enum watched_register {
    /* Any call may change these under the ABI, and a profiled call does. */
    REGISTER_FLAGS = 1 << 0,
    REGISTER_IP0 = 1 << 1,
    REGISTER_IP1 = 1 << 2,
    REGISTERS_SCRATCH = REGISTER_FLAGS | REGISTER_IP0 | REGISTER_IP1,
    REGISTER_LINK = 1 << 3,
};

struct instruction {
    const uint8_t *bytes;
    uint64_t address;
    uint64_t target; /* of a direct branch or call, or as the traits say */
    int32_t offset;
    int32_t pushed_bytes; /* x86-64 only; negative if it pops */
    uint16_t traits;
    uint8_t length;
    uint8_t flow;
    uint8_t reads; /* enum watched_register */
    uint8_t writes;
};

static inline bool instruction_ends_flow(const struct instruction *instruction)
{
    return instruction->flow >= FLOW_JUMP;
}

static inline bool instruction_calls(const struct instruction *instruction)
{
    return instruction->flow == FLOW_CALL || instruction->flow == FLOW_INDIRECT_CALL;
}

static inline bool instruction_branches(const struct instruction *instruction)
{
    return instruction->flow == FLOW_CONDITIONAL || instruction->flow == FLOW_JUMP;
}

struct code_span {
    const uint8_t *bytes;
    uint64_t address;
    size_t size;
};

/* Decodes the instruction at `offset`. On failure, only `length` is of use: how far to skip. */
typedef bool instruction_decoder(const struct code_span *code, size_t offset,
                                 struct instruction *instruction);

instruction_decoder instruction_decode_x86_64, instruction_decode_aarch64;

/* The `width` bits of `word` from bit `low` up. */
static inline uint32_t bit_field(uint32_t word, unsigned low, unsigned width)
{
    return word >> low & ((1U << width) - 1);
}

static inline int64_t sign_extend(uint32_t value, unsigned width)
{
    int64_t sign = (int64_t)1 << (width - 1);
    return (value ^ sign) - sign;
}

/* Four little-endian bytes, at any alignment. */
static inline uint32_t word_at(const uint8_t *bytes)
{
    return bytes[0] | bytes[1] << 8 | bytes[2] << 16 | (uint32_t)bytes[3] << 24;
}

#endif
