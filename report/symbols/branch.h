/* Finds calls and jumps in machine code. Capstone would be slower, and does not know the length
   of every instruction. */
#ifndef AUDITPROF_SYMBOLS_BRANCH_H
#define AUDITPROF_SYMBOLS_BRANCH_H

#include "symbols/branch_decoders.h"

enum instruction_set instruction_set_of(struct binary *binary, bool thumb);

/* Any instruction; most have the kind BRANCH_NONE. Returns false if its length is not known. */
bool branch_decode(struct binary *binary, enum instruction_set set, uint64_t address,
                   struct branch *branch);

/* The GOT slot that the PLT entry at `address` jumps through, or 0. */
uint64_t branch_plt_slot(struct binary *binary, enum instruction_set set, uint64_t address);

#endif
