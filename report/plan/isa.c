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
