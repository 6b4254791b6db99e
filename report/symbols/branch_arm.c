#include "symbols/branch_decoders.h"

/* The program counter reads two instructions ahead. */
enum { ARM_PC_AHEAD = 8, THUMB_PC_AHEAD = 4, LINK_REGISTER = 14, THUMB_BX_PC = 0x4778 };

static uint32_t read_word(struct binary *binary, uint64_t address)
{
    uint64_t word;
    return binary_read(binary, address, 4, &word) ? (uint32_t)word : 0;
}

static void set_target(struct branch *branch, enum branch_kind kind, uint64_t pc, int64_t offset)
{
    branch->kind = kind;
    branch->target = (uint32_t)(pc + offset);
}

static void set_register_target(struct branch *branch, bool links, unsigned number)
{
    branch->kind = links ? BRANCH_CALL : number == LINK_REGISTER ? BRANCH_NONE : BRANCH_JUMP;
}

bool branch_decode_arm(struct binary *binary, struct branch *branch)
{
    uint64_t word;
    if (!binary_read(binary, branch->address, 4, &word))
        return false;
    branch->size = 4;
    uint64_t pc = branch->address + ARM_PC_AHEAD;
    int64_t offset = sign_extend(bit_field(word, 0, 24), 24) * 4;
    if ((word & 0xfe000000) == 0xfa000000) { /* blx label */
        set_target(branch, BRANCH_CALL, pc, offset + bit_field(word, 24, 1) * 2);
        branch->target_set = SET_THUMB;
    } else if ((word & 0x0e000000) == 0x0a000000) { /* b, bl */
        set_target(branch, bit_field(word, 24, 1) ? BRANCH_CALL : BRANCH_JUMP, pc, offset);
    } else if ((word & 0x0fffffd0) == 0x012fff10) { /* bx, blx register */
        set_register_target(branch, bit_field(word, 5, 1), bit_field(word, 0, 4));
    }
    return true;
}

static void decode_narrow(uint32_t half, struct branch *branch)
{
    uint64_t pc = branch->address + THUMB_PC_AHEAD;
    if ((half & 0xf000) == 0xd000 && bit_field(half, 8, 4) < 14) /* b.cond */
        set_target(branch, BRANCH_JUMP, pc, sign_extend(bit_field(half, 0, 8), 8) * 2);
    else if ((half & 0xf800) == 0xe000) /* b */
        set_target(branch, BRANCH_JUMP, pc, sign_extend(bit_field(half, 0, 11), 11) * 2);
    else if ((half & 0xf500) == 0xb100) /* cbz, cbnz */
        set_target(branch, BRANCH_JUMP, pc, bit_field(half, 9, 1) * 64 + bit_field(half, 3, 5) * 2);
    else if ((half & 0xff07) == 0x4700) /* bx, blx register */
        set_register_target(branch, bit_field(half, 7, 1), bit_field(half, 3, 4));
}

static void decode_wide(uint32_t first, uint32_t second, struct branch *branch)
{
    if ((first & 0xf800) != 0xf000 || !bit_field(second, 15, 1))
        return;
    uint64_t pc = branch->address + THUMB_PC_AHEAD;
    uint32_t sign = bit_field(first, 10, 1), low = bit_field(second, 0, 11);
    uint32_t j1 = bit_field(second, 13, 1), j2 = bit_field(second, 11, 1);
    bool links = bit_field(second, 14, 1), stays_thumb = bit_field(second, 12, 1);
    if (links || stays_thumb) { /* b.w, bl, blx label */
        uint32_t halves = sign << 23 | (j1 == sign) << 22 | (j2 == sign) << 21 |
                          bit_field(first, 0, 10) << 11 | low;
        set_target(branch, links ? BRANCH_CALL : BRANCH_JUMP, stays_thumb ? pc : pc - pc % 4,
                   sign_extend(halves, 24) * 2);
        branch->target_set = stays_thumb ? SET_THUMB : SET_ARM;
    } else if (bit_field(first, 6, 4) < 14) { /* b.cond.w */
        uint32_t halves = sign << 19 | j2 << 18 | j1 << 17 | bit_field(first, 0, 6) << 11 | low;
        set_target(branch, BRANCH_JUMP, pc, sign_extend(halves, 20) * 2);
    }
}

bool branch_decode_thumb(struct binary *binary, struct branch *branch)
{
    uint64_t first, second;
    if (!binary_read(binary, branch->address, 2, &first))
        return false;
    branch->size = first >= 0xe800 ? 4 : 2;
    if (branch->size == 2)
        decode_narrow(first, branch);
    else if (binary_read(binary, branch->address + 2, 2, &second))
        decode_wide(first, second, branch);
    else
        return false;
    return true;
}

static uint32_t rotated_immediate(uint32_t word)
{
    uint32_t value = bit_field(word, 0, 8), rotation = bit_field(word, 8, 4) * 2;
    return rotation ? value >> rotation | value << (32 - rotation) : value;
}

uint64_t branch_plt_slot_arm(struct binary *binary, enum instruction_set set, uint64_t address)
{
    /* An entry that Thumb code jumps to begins by switching to ARM. */
    if (set == SET_THUMB && (uint16_t)read_word(binary, address) == THUMB_BX_PC)
        address += 4;
    uint32_t word = read_word(binary, address);
    /* lld's long entry: ldr ip, [pc, 4]; add ip, ip, pc; ldr pc, [ip]; offset */
    if (word == 0xe59fc004 && read_word(binary, address + 4) == 0xe08cc00f)
        return (uint32_t)(address + 4 + ARM_PC_AHEAD + read_word(binary, address + 12));
    /* add ip, pc, a; add ip, ip, b (once or twice); ldr pc, [ip, c]! */
    if ((word & 0xfffff000) != 0xe28fc000)
        return 0;
    uint32_t slot = (uint32_t)address + ARM_PC_AHEAD;
    do {
        slot += rotated_immediate(word);
        word = read_word(binary, address += 4);
    } while ((word & 0xfffff000) == 0xe28cc000);
    return (word & 0xfffff000) == 0xe5bcf000 ? slot + bit_field(word, 0, 12) : 0;
}
