#include "guard/return_address_arm.h"

#include "base/system.h"
#include "common/instruction.h"

enum { LR = 14, PC = 15, MOST_INSTRUCTIONS = 256, MOST_BRANCHES = 8, PAGE_BYTES = 4096 };

struct step {
    enum { OTHER, COPIES_LINK, CHANGES_LINK, RESTORES_LINK, BRANCHES, JUMPS, ENDS } kind;
    int32_t distance; /* of a branch or jump, from the instruction */
};

static struct step pop_step(uint32_t registers)
{
    return (struct step){ registers >> PC & 1   ? ENDS
                          : registers >> LR & 1 ? RESTORES_LINK
                                                : OTHER,
                          0 };
}

static struct step arm_step(uint32_t word)
{
    bool is_always = word >> 28 == 14;
    unsigned written = bit_field(word, 12, 4);

    if (bit_field(word, 24, 4) == 10 && word >> 28 != 15) /* b */
        return (struct step){ is_always ? JUMPS : BRANCHES,
                              8 + 4 * (int32_t)sign_extend(bit_field(word, 0, 24), 24) };
    if (word >> 16 == 0xe8bd)
        return pop_step(word);
    if (word == 0xe49de004) /* pop {lr} */
        return (struct step){ RESTORES_LINK, 0 };
    if (word == 0xe52de004 || bit_field(word, 25, 3) == 4) /* push and its kin */
        return (struct step){ OTHER, 0 };
    if (((word & 0x0fff0fff) == 0x01a0000e && written != PC) || /* mov Rd, lr */
        (word & 0x0ff0f000) == 0x0580e000)                      /* str lr, [Rn, #offset] */
        return (struct step){ COPIES_LINK, 0 };
    if (bit_field(word, 25, 3) == 5 || (word & 0x0ffffff0) == 0x012fff30 || written == LR)
        return (struct step){ CHANGES_LINK, 0 }; /* bl, blx */
    return (struct step){ written == PC && is_always ? ENDS : OTHER, 0 };
}

static struct step narrow_thumb_step(uint32_t half)
{
    if (half >> 12 == 13 && bit_field(half, 8, 4) < 14) /* b<cond> */
        return (struct step){ BRANCHES, 4 + 2 * (int32_t)sign_extend(bit_field(half, 0, 8), 8) };
    if ((half & 0xf500) == 0xb100) /* cbz, cbnz */
        return (struct step){ BRANCHES,
                              (int32_t)(4 + 2 * bit_field(half, 3, 5) + (half >> 3 & 64)) };
    if (half >> 11 == 0x1c) /* b */
        return (struct step){ JUMPS, 4 + 2 * (int32_t)sign_extend(bit_field(half, 0, 11), 11) };
    if (half >> 7 == 0x8e || half >> 8 == 0xbd || (half & 0xff87) == 0x4687) /* bx, pop, mov pc */
        return (struct step){ ENDS, 0 };
    if ((half & 0xff78) == 0x4670 || (half & 0xff78) == 0x4570) /* mov Rd, lr; cmp Rn, lr */
        return (struct step){ COPIES_LINK, 0 };
    return (struct step){ half >> 7 == 0x8f || (half & 0xff87) == 0x4686 ? CHANGES_LINK : OTHER,
                          0 };
}

static struct step wide_thumb_step(uint32_t first, uint32_t second)
{
    bool is_control = first >> 11 == 0x1e && second >> 15;

    if (is_control && (second & 0x5000) == 0x1000) { /* b */
        uint32_t sign = bit_field(first, 10, 1);
        uint32_t high = sign << 2 | (bit_field(~second, 13, 1) ^ sign) << 1 |
                        (bit_field(~second, 11, 1) ^ sign);
        uint32_t halves = high << 21 | bit_field(first, 0, 10) << 11 | bit_field(second, 0, 11);
        return (struct step){ JUMPS, 4 + 2 * (int32_t)sign_extend(halves, 24) };
    }
    if (is_control)
        return (struct step){ second & 0x4000 ? CHANGES_LINK : OTHER, 0 }; /* bl, blx */
    if (first == 0xe8bd)
        return pop_step(second);
    if (first == 0xf85d && (second & 0xfff) == 0xb04) /* pop, of one register */
        return pop_step(1U << (second >> 12));
    if (first == 0xe92d || first == 0xf84d) /* push */
        return (struct step){ OTHER, 0 };
    if ((first & 0xfff0) == 0xf8c0 && second >> 12 == LR) /* str lr, [Rn, #offset] */
        return (struct step){ COPIES_LINK, 0 };
    return (struct step){ second >> 12 == LR || bit_field(second, 8, 4) == LR ? CHANGES_LINK
                                                                              : OTHER,
                          0 };
}

static bool is_readable(uintptr_t address, uintptr_t *readable_page)
{
    if (address / PAGE_BYTES != *readable_page && !system_can_read((const void *)address))
        return false;
    *readable_page = address / PAGE_BYTES;
    return true;
}

/* Follows only those branches that are taken while the register holds the return address. */
bool arm_copies_return_address(uintptr_t entry)
{
    uintptr_t starts[MOST_BRANCHES] = { entry & ~(uintptr_t)1 }, page = 0;
    size_t count = 1;

    /* Data may pass for a branch, and in a sandbox there is no asking where that leads. */
    for (size_t i = 0; i < count && !(i && system_is_sealed()); i++) {
        uintptr_t at = starts[i];
        bool is_in_link = true;
        for (int n = 0; n < MOST_INSTRUCTIONS && is_readable(at, &page); n++) {
            const uint16_t *code = (const uint16_t *)at;
            bool is_narrow = entry & 1 && code[0] >> 11 < 0x1d;
            if (!is_narrow && !is_readable(at + 2, &page))
                break;
            struct step step = is_narrow   ? narrow_thumb_step(code[0])
                               : entry & 1 ? wide_thumb_step(code[0], code[1])
                                           : arm_step(code[0] | (uint32_t)code[1] << 16);
            if (step.kind == COPIES_LINK && is_in_link)
                return true;
            if ((step.kind == BRANCHES || step.kind == JUMPS) && is_in_link && step.distance &&
                count < MOST_BRANCHES)
                starts[count++] = at + step.distance;
            if (step.kind == JUMPS || step.kind == ENDS)
                break;
            is_in_link = step.kind == RESTORES_LINK || (is_in_link && step.kind != CHANGES_LINK);
            at += is_narrow ? 2 : 4;
        }
    }
    return false;
}
