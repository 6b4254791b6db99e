/* A decoded branch, and the decoders for ARM that symbols/branch.c chooses from. */
#ifndef AUDITPROF_SYMBOLS_BRANCH_DECODERS_H
#define AUDITPROF_SYMBOLS_BRANCH_DECODERS_H

#include "common/instruction.h"
#include "symbols/binary.h"
#include "symbols/binary_private.h"

enum instruction_set { SET_NONE, SET_X86_64, SET_AARCH64, SET_ARM, SET_THUMB };
enum branch_kind { BRANCH_NONE, BRANCH_CALL, BRANCH_JUMP };

/* With neither a target nor a slot, a branch goes through a pointer that is not known. */
struct branch {
    uint64_t address;
    uint64_t target;
    uint64_t slot;   /* where it loads its target from */
    uint64_t loaded; /* of an x86-64 mov from a fixed address to a 64-bit register; else 0 */
    uint8_t size;
    uint8_t kind;       /* enum branch_kind */
    uint8_t target_set; /* enum instruction_set */
};

/* A decoder finds `branch->address` set and the rest zero. */
bool branch_decode_aarch64(struct binary *binary, struct branch *branch);
bool branch_decode_arm(struct binary *binary, struct branch *branch);
bool branch_decode_thumb(struct binary *binary, struct branch *branch);
uint64_t branch_plt_slot_arm(struct binary *binary, enum instruction_set set, uint64_t address);

#endif
