/* What an architecture provides for ARCH_FINDS_LEAVES. Signal-safe. */
#ifndef AUDITPROF_ARCH_LEAF_STEP_H
#define AUDITPROF_ARCH_LEAF_STEP_H

#include "common/instruction.h"

/* Where control may go from one instruction. A return goes nowhere. */
struct leaf_step {
    int64_t jump; /* from its first byte; 0 if it has no target */
    unsigned bytes;
    bool goes_on;
};

/* Returns false if the instruction may run unknown code: a call, a jump through a pointer, a
   breakpoint, which may hide either, or a switch of stacks, as a system call may be. */
bool arch_leaf_step(const uint8_t *code, size_t available, struct leaf_step *step);

static inline bool leaf_step_with(instruction_decoder *decode, const uint8_t *code,
                                  size_t available, struct leaf_step *step)
{
    struct instruction instruction;

    if (!decode(&(struct code_span){ code, 0, available }, 0, &instruction) ||
        instruction_calls(&instruction) || instruction.flow == FLOW_INDIRECT_JUMP ||
        instruction.traits & (TRAIT_BREAKPOINT | TRAIT_ENTERS_KERNEL | TRAIT_SWITCHES_STACK))
        return false;
    *step = (struct leaf_step){
        .jump = instruction_branches(&instruction) ? (int64_t)instruction.target : 0,
        .bytes = instruction.length,
        .goes_on = !instruction_ends_flow(&instruction),
    };
    return true;
}

#endif
