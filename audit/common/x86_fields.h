/* An x86-64 instruction's operands. Freestanding and signal-safe. */
#ifndef AUDITPROF_COMMON_X86_FIELDS_H
#define AUDITPROF_COMMON_X86_FIELDS_H

#include "x86_length.h"

enum { RSP = 4, RBP = 5, NO_REGISTER = 16 };

/* An instruction with its ModRM byte taken apart. */
struct x86_fields {
    struct x86_instruction x86;
    uint8_t opcode;
    uint8_t digit;  /* the middle of ModRM, where it extends the opcode */
    uint8_t reg;    /* the same, as a register */
    uint8_t direct; /* the other operand, if that is a register */
    uint8_t base;   /* if it is memory */
    bool in_memory;
    bool indexed;
    uint8_t scale_bits;
    uint8_t immediate_at;
    int32_t displacement;
};

/* As x86_decode. */
bool x86_split(const uint8_t *code, size_t available, struct x86_fields *fields);

#endif
