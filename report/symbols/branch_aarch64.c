#include "symbols/branch_decoders.h"

#include "common/aarch64_fields.h"

enum { MAX_LOOK_BACK = 8 };

static bool decode_at(struct binary *binary, uint64_t address, struct instruction *instruction)
{
    struct code_span code = { .address = address };
    code.bytes = binary_bytes(binary, address, &code.size);
    return code.bytes && instruction_decode_aarch64(&code, 0, instruction);
}

/* Moves `address` back to the nearest instruction that may write the register. */
static bool find_writer(struct binary *binary, uint64_t *address, unsigned number, uint32_t *word)
{
    for (int i = 0; i < MAX_LOOK_BACK; i++) {
        struct instruction instruction;
        *address -= WORD_BYTES;
        if (!decode_at(binary, *address, &instruction) || instruction_calls(&instruction) ||
            instruction.flow == FLOW_INDIRECT_JUMP)
            return false;
        *word = word_at(instruction.bytes);
        if (bit_field(*word, RD, 5) == number)
            return true;
    }
    return false;
}

/* PLT entries and -fno-plt calls: adrp xA, page; ldr xB, [xA, offset]; br or blr xB. */
static uint64_t slot_in_register(struct binary *binary, uint64_t address, unsigned number)
{
    uint32_t load, page;
    if (!find_writer(binary, &address, number, &load) || (load & 0xffc00000) != 0xf9400000 ||
        !find_writer(binary, &address, bit_field(load, RN, 5), &page) || !is_adrp(page))
        return 0;
    return adr_target(page, address) + bit_field(load, 10, 12) * 8;
}

bool branch_decode_aarch64(struct binary *binary, struct branch *branch)
{
    struct instruction instruction;
    if (!decode_at(binary, branch->address, &instruction))
        return false;
    branch->size = instruction.length;
    if (instruction.flow == FLOW_CALL || instruction_branches(&instruction))
        branch->target = instruction.target;
    else if (instruction.flow == FLOW_INDIRECT_CALL || instruction.flow == FLOW_INDIRECT_JUMP)
        branch->slot =
            slot_in_register(binary, branch->address, bit_field(word_at(instruction.bytes), RN, 5));
    else
        return true;
    branch->kind = instruction_calls(&instruction) ? BRANCH_CALL : BRANCH_JUMP;
    return true;
}
