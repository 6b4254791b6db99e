#include "symbols/branch.h"

#include "common/x86_length.h"

enum { MAX_PLT_INSTRUCTIONS = 6, X86_REX_W = 8, X86_MOV_TO_REGISTER = 0x8b };

enum instruction_set instruction_set_of(struct binary *binary, bool thumb)
{
    switch (binary_elf(binary) ? binary->machine : EM_NONE) {
    case EM_X86_64:
        return SET_X86_64;
    case EM_AARCH64:
        return SET_AARCH64;
    case EM_ARM:
        return thumb ? SET_THUMB : SET_ARM;
    default:
        return SET_NONE;
    }
}

static bool decode_x86_64(struct binary *binary, struct branch *branch)
{
    size_t available;
    const uint8_t *code = binary_bytes(binary, branch->address, &available);
    struct x86_instruction instruction;
    if (!code || !x86_decode(code, available, &instruction))
        return false;
    branch->size = instruction.length;
    if (instruction.rip_at && instruction.rex & X86_REX_W && instruction.map == X86_MAP_PRIMARY &&
        code[instruction.opcode_at] == X86_MOV_TO_REGISTER)
        branch->loaded = branch->address + x86_target_offset(code, &instruction);
    enum flow flow = x86_flow(code, &instruction);
    if (flow == FLOW_NEXT || flow == FLOW_RETURN || flow == FLOW_TRAP)
        return true;
    branch->kind = flow == FLOW_CALL || flow == FLOW_INDIRECT_CALL ? BRANCH_CALL : BRANCH_JUMP;
    if (instruction.branch_at)
        branch->target = branch->address + x86_target_offset(code, &instruction);
    else if (instruction.rip_at)
        branch->slot = branch->address + x86_target_offset(code, &instruction);
    return true;
}

bool branch_decode(struct binary *binary, enum instruction_set set, uint64_t address,
                   struct branch *branch)
{
    *branch = (struct branch){ .address = address, .target_set = set };
    switch (set) {
    case SET_X86_64:
        return decode_x86_64(binary, branch);
    case SET_AARCH64:
        return branch_decode_aarch64(binary, branch);
    case SET_ARM:
        return branch_decode_arm(binary, branch);
    case SET_THUMB:
        return branch_decode_thumb(binary, branch);
    default:
        return false;
    }
}

uint64_t branch_plt_slot(struct binary *binary, enum instruction_set set, uint64_t address)
{
    if (set == SET_ARM || set == SET_THUMB)
        return branch_plt_slot_arm(binary, set, address);
    struct branch branch;
    uint64_t loaded = 0;
    for (int i = 0; i < MAX_PLT_INSTRUCTIONS && branch_decode(binary, set, address, &branch); i++) {
        if (branch.kind != BRANCH_NONE)
            return branch.kind == BRANCH_JUMP && branch.slot ? branch.slot : loaded;
        loaded = branch.loaded; /* a retpoline PLT loads the slot, and then branches to a thunk */
        address += branch.size;
    }
    return 0;
}
