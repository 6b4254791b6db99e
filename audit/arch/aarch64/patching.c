#include "arch/patching.h"

#include "common/aarch64_fields.h"
#include "common/arithmetic.h"

uintptr_t arch_find_branch(const struct isa *isa, uintptr_t from, uintptr_t to, uintptr_t low,
                           uintptr_t high)
{
    struct instruction instruction;

    for (uintptr_t at = align_up(from, WORD_BYTES); at + WORD_BYTES <= to; at += WORD_BYTES) {
        struct code_span code = { (const uint8_t *)at, at, WORD_BYTES };
        if (is_control(word_at(code.bytes)) && isa->decode(&code, 0, &instruction) &&
            instruction.target - low < high - low)
            return at;
    }
    return 0;
}

void arch_retarget_branch(uintptr_t branch, uintptr_t target)
{
    const uint32_t links = 1U << 31;
    uint32_t *word = (uint32_t *)branch, jump;

    if (is_long_branch(*word) && plan_relocate((uint8_t *)&jump, PLAN_A64_BRANCH, branch, target))
        *word = jump | (*word & links);
}

void arch_append_check(const struct isa *isa, struct moved_code *code, uintptr_t checked,
                       uint32_t expected, uintptr_t entry)
{
    moved_append_field(code, 0x90000010, PLAN_A64_PAGE, checked);   /* adrp x16, checked */
    moved_append_word(code, 0xb9400210 | (checked & 0xfff) << 8);   /* ldr w16, [x16, checked] */
    moved_append_word(code, 0x52800011 | (expected & 0xffff) << 5); /* mov w17, expected */
    moved_append_word(code, 0x72a00011 | expected >> 16 << 5);      /* movk w17, expected */
    moved_append_word(code, 0x4a110210);                            /* eor w16, w16, w17 */
    moved_append_word(code, 0x34000050);                            /* cbz w16, .+8 */
    isa_append_jump(isa, code, entry);
}

/* The architecture promises that only where a branch replaces a branch or a nop. */
bool arch_can_replace_running(uintptr_t start, size_t bytes)
{
    (void)start;
    (void)bytes;
    return false;
}
