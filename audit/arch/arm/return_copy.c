/* Compilers copy the link register before the first call or any other use of it. With no decoder
   for all of ARM and Thumb, this looks only that far. */
#include "arch/arch.h"

enum { LR = 14, SEARCHED_INSTRUCTIONS = 24 };
enum finding { NOTHING, COPY, END };

static enum finding look_at_arm(uint32_t word)
{
    if ((word & 0x0fff0fff) == 0x01a0000e && (word >> 12 & 15) != 15) /* mov Rd, lr */
        return COPY;
    if ((word & 0x0ff0f000) == 0x0580e000) /* str lr, [Rn, #offset] */
        return COPY;
    bool is_push = word == 0xe52de004 || word >> 16 == 0xe92d;
    bool leaves = word >> 25 == 0x75 || word >> 8 == 0xe12fff || (word & 0xffff8000) == 0xe8bd8000;
    return !is_push && (leaves || (word >> 12 & 15) >= LR) ? END : NOTHING;
}

static enum finding look_at_narrow_thumb(uint16_t half)
{
    if ((half & 0xff78) == 0x4570) /* cmp Rn, lr */
        return COPY;
    if ((half & 0xff78) == 0x4670) /* mov Rd, lr */
        return (half & 0x87) == 0x87 ? END : COPY;
    /* mov lr, Rm; bx and blx; pop {pc}; b */
    return (half & 0xff87) == 0x4686 || half >> 8 == 0x47 || half >> 8 == 0xbd || half >> 11 == 0x1c
               ? END
               : NOTHING;
}

static enum finding look_at_wide_thumb(uint16_t first, uint16_t second)
{
    if ((first & 0xfff0) == 0xf8c0 && second >> 12 == LR) /* str lr, [Rn, #offset] */
        return COPY;
    if (first == 0xe92d || first == 0xf84d) /* push */
        return NOTHING;
    bool leaves = first >> 11 == 0x1e && second & 0x8000 && second & 0x5000; /* b, bl, blx */
    return leaves || first == 0xe8bd || second >> 12 >= LR || (second >> 8 & 15) == LR ? END
                                                                                        : NOTHING;
}

bool arch_copies_return_address(uintptr_t entry)
{
    const uint16_t *code = (const uint16_t *)(entry & ~1U);
    enum finding finding = NOTHING;

    for (int i = 0; finding == NOTHING && i < SEARCHED_INSTRUCTIONS; i++) {
        bool is_thumb = entry & 1, is_narrow = is_thumb && code[0] >> 11 < 0x1d;
        finding = is_narrow  ? look_at_narrow_thumb(code[0])
                  : is_thumb ? look_at_wide_thumb(code[0], code[1])
                             : look_at_arm(code[0] | (uint32_t)code[1] << 16);
        code += is_narrow ? 1 : 2;
    }
    return finding == COPY;
}
