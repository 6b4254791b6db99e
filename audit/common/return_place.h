/* Follows where a function's return address is, one instruction at a time. Freestanding. */
#ifndef AUDITPROF_COMMON_RETURN_PLACE_H
#define AUDITPROF_COMMON_RETURN_PLACE_H

#include "instruction.h"

enum { RETURN_ADDRESS_BYTES = 8, UNKNOWN_DEPTH = INT32_MIN };

/* x86-64: how far above the stack pointer the address is after the instruction. */
static inline int32_t return_depth_after(int32_t depth, const struct instruction *instruction)
{
    if (depth == UNKNOWN_DEPTH || instruction->traits & TRAIT_LOSES_STACK ||
        __builtin_add_overflow(depth, instruction->pushed_bytes, &depth))
        return UNKNOWN_DEPTH;
    return depth;
}

/* ARM. All false at a function's entry. */
struct link_state {
    bool is_saved;
    bool is_overwritten;
};

/* Returns whether the instruction uses the address. Saving the link register once and returning
   through it do not count. */
static inline bool link_state_step(struct link_state *link, const struct instruction *instruction,
                                   bool has_frame)
{
    bool uses = has_frame && instruction->traits & TRAIT_ACCESSES_FRAME &&
                instruction->offset == RETURN_ADDRESS_BYTES;

    if (!link->is_overwritten && instruction->reads & REGISTER_LINK &&
        instruction->flow != FLOW_RETURN) {
        uses |= link->is_saved || !(instruction->traits & TRAIT_SAVES_LINK);
        link->is_saved = true;
    }
    link->is_overwritten |= instruction->writes & REGISTER_LINK;
    return uses;
}

#endif
