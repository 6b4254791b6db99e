#include "symbols/branch.h"

enum { INSTRUCTION_BYTES = 4, PAGE_BYTES = 4096, MAX_LOOK_BACK = 8 };

static bool is_call(uint32_t word)
{
    return (word & 0xfc000000) == 0x94000000;
}

/* br and blr, with or without pointer authentication */
static bool is_register_branch(uint32_t word)
{
    return (word & 0xfedff000) == 0xd61f0000;
}

/* Moves `address` back to the nearest instruction that may write the register. */
static bool find_writer(struct binary *binary, uint64_t *address, unsigned number, uint32_t *word)
{
    for (int i = 0; i < MAX_LOOK_BACK; i++) {
        uint64_t value;
        *address -= INSTRUCTION_BYTES;
        if (!binary_read(binary, *address, INSTRUCTION_BYTES, &value))
            return false;
        *word = (uint32_t)value;
        if (is_call(*word) || is_register_branch(*word))
            return false;
        if (bit_field(*word, 0, 5) == number)
            return true;
    }
    return false;
}

/* PLT entries and -fno-plt calls: adrp xA, page; ldr xB, [xA, offset]; br or blr xB. */
static uint64_t slot_in_register(struct binary *binary, uint64_t address, unsigned number)
{
    uint32_t load, page;
    if (!find_writer(binary, &address, number, &load) || (load & 0xffc00000) != 0xf9400000 ||
        !find_writer(binary, &address, bit_field(load, 5, 5), &page) ||
        (page & 0x9f000000) != 0x90000000)
        return 0;
    int64_t pages = sign_extend(bit_field(page, 5, 19) << 2 | bit_field(page, 29, 2), 21);
    return address - address % PAGE_BYTES + pages * PAGE_BYTES + bit_field(load, 10, 12) * 8;
}

static unsigned offset_bits(uint32_t word)
{
    if ((word & 0x7c000000) == 0x14000000) /* b, bl */
        return 26;
    if ((word & 0xff000000) == 0x54000000 || (word & 0x7e000000) == 0x34000000) /* b.cond, cbz */
        return 19;
    return (word & 0x7e000000) == 0x36000000 ? 14 : 0; /* tbz */
}

bool branch_decode_aarch64(struct binary *binary, struct branch *branch)
{
    uint64_t value;
    if (!binary_read(binary, branch->address, INSTRUCTION_BYTES, &value))
        return false;
    uint32_t word = (uint32_t)value;
    unsigned width = offset_bits(word);
    branch->size = INSTRUCTION_BYTES;
    if (width) {
        int64_t words = sign_extend(bit_field(word, width == 26 ? 0 : 5, width), width);
        branch->kind = is_call(word) ? BRANCH_CALL : BRANCH_JUMP;
        branch->target = branch->address + words * INSTRUCTION_BYTES;
    } else if (is_register_branch(word)) {
        branch->kind = bit_field(word, 21, 1) ? BRANCH_CALL : BRANCH_JUMP;
        branch->slot = slot_in_register(binary, branch->address, bit_field(word, 5, 5));
    }
    return true;
}
