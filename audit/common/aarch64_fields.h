/* The parts of an AArch64 instruction. Freestanding and signal-safe. */
#ifndef AUDITPROF_COMMON_AARCH64_FIELDS_H
#define AUDITPROF_COMMON_AARCH64_FIELDS_H

#include "instruction.h"

enum { IP0 = 16, IP1 = 17, FP = 29, LR = 30, SP = 31, WORD_BYTES = 4 };

/* Where the register fields begin. */
enum field { RD = 0, RN = 5, RA = 10, RM = 16 };

static inline int64_t signed_field(uint32_t word, unsigned low, unsigned width)
{
    return sign_extend(bit_field(word, low, width), width);
}

/* Branches, exceptions and system instructions. */
static inline bool is_control(uint32_t word)
{
    return (word & 0x1c000000) == 0x14000000;
}

/* b and bl */
static inline bool is_long_branch(uint32_t word)
{
    return (word & 0x7c000000) == 0x14000000;
}

static inline bool is_test_branch(uint32_t word)
{
    return (word & 0x7e000000) == 0x36000000;
}

static inline bool is_adr(uint32_t word)
{
    return (word & 0x9f000000) == 0x10000000;
}

static inline bool is_adrp(uint32_t word)
{
    return (word & 0x9f000000) == 0x90000000;
}

static inline bool is_literal_load(uint32_t word)
{
    return (word & 0x3b000000) == 0x18000000;
}

static inline bool is_register_offset(uint32_t word)
{
    return (word & 0x3b200c00) == 0x38200800;
}

static inline uint64_t adr_target(uint32_t word, uint64_t address)
{
    int64_t distance = signed_field(word, 5, 19) * 4 + bit_field(word, 29, 2);
    return is_adrp(word) ? (address & ~(uint64_t)0xfff) + distance * 4096 : address + distance;
}

#endif
