#include "arch/patching.h"

#include "common/arithmetic.h"

enum { IP = 12 };

uintptr_t arch_find_branch(const struct isa *isa, uintptr_t from, uintptr_t to, uintptr_t low,
                           uintptr_t high)
{
    size_t step = isa->mode_bit ? 2 : 4;
    struct instruction instruction;

    for (uintptr_t at = align_up(from, step); at < to; at += step)
        if (isa->decode(&(struct code_span){ (const uint8_t *)at, at, to - at }, 0, &instruction) &&
            instruction.flow != FLOW_NEXT && instruction.target - low < high - low)
            return at;
    return 0;
}

/* Only Thumb's b.w and bl, and ARM's b and bl: the bits that tell them apart stay. */
void arch_retarget_branch(uintptr_t branch, uintptr_t target)
{
    bool is_thumb = target & 1;
    uint32_t old = word_at((const uint8_t *)branch), kept = is_thumb ? 0x40000000 : 0xff000000,
             jump;

    if ((!is_thumb || (old & 0x9000f800) == 0x9000f000) &&
        plan_relocate((uint8_t *)&jump, is_thumb ? PLAN_THUMB_BRANCH : PLAN_ARM_BRANCH, branch,
                      target & ~1U)) {
        jump = (jump & ~kept) | (old & kept);
        __builtin_memcpy((void *)branch, &jump, sizeof jump);
    }
}

/* A breakpoint changes the first halfword, which in Thumb's b.w begins with four ones. */
void arch_append_check(const struct isa *isa, struct moved_code *code, uintptr_t checked,
                       uint32_t expected, uintptr_t entry)
{
    arm_append_constant(code, isa->mode_bit, IP, checked);
    if (isa->mode_bit) {
        moved_append_word(code, 0xc000f8bc); /* ldrh ip, [ip] */
        moved_append_word(code,
                          0x0c00f2ac | bit_field(expected, 11, 1) << 10 | /* subw ip, expected */
                              bit_field(expected, 8, 3) << 28 | bit_field(expected, 0, 8) << 16);
        moved_append_word(code, 0x4f70f5bc); /* cmp ip, 0xf000 */
        moved_append_word(code, 0xd001bf00); /* nop; beq past the jump */
    } else {
        moved_append_word(code, 0xe1dcc0b0);                             /* ldrh ip, [ip] */
        moved_append_word(code, 0xe24ccc00 | bit_field(expected, 8, 8)); /* sub ip, expected */
        moved_append_word(code, 0xe25cc000 | bit_field(expected, 0, 8)); /* subs ip, expected */
        moved_append_word(code, 0x0a000000);                             /* beq past the jump */
    }
    isa_append_jump(isa, code, entry);
}

bool arch_can_replace_running(uintptr_t start, size_t bytes)
{
    (void)start;
    (void)bytes;
    return false;
}
