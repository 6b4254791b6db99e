/* What one instruction does with one general register, erring towards REGISTER_READ. */
#ifndef AUDITPROF_ARCH_X86_64_REGISTER_USE_H
#define AUDITPROF_ARCH_X86_64_REGISTER_USE_H

#include "common/x86_length.h"

enum register_use {
    REGISTER_UNTOUCHED,
    REGISTER_REPLACED, /* all of it, by a value that does not depend on it */
    REGISTER_CALLED,   /* call *%reg or jmp *%reg */
    REGISTER_READ,
};

/* Registers are numbered as in ModRM, with the REX bit. */
bool register_is_callee_saved(unsigned number);

/* Returns the register that a 64-bit `mov` from memory fills, or -1 if the instruction is another
   or if the register could be an argument. */
int register_loaded(const uint8_t *code, const struct x86_instruction *instruction);

/* `number` is one that register_loaded returns. */
enum register_use register_use(const uint8_t *code, const struct x86_instruction *instruction,
                               unsigned number);

#endif
