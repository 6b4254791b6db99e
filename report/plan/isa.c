#include "plan/isa.h"

#include <elf.h>

const struct isa *isa_for(unsigned machine, bool thumb)
{
    switch (machine) {
    case EM_X86_64:
        return &isa_x86_64;
    case EM_AARCH64:
        return &isa_aarch64;
    case EM_ARM:
        return thumb ? &isa_thumb : &isa_arm;
    default:
        return NULL;
    }
}

void isa_append_jump(const struct isa *isa, struct block *block, uint64_t target)
{
    block_append(block, &isa->jump_opcode, isa->jump_bytes - PLAN_FIELD_BYTES);
    block_append_field(block, 0, isa->jump_kind, target);
}
