// NOLINTNEXTLINE(bugprone-suspicious-include): the module is not a library to link with.
#include "arch/aarch64/leaf_step.c"
#include "unit.h"

static const struct {
    const char *text;
    uint32_t word;
    int jump;
    bool is_known, goes_on;
} examples[] = {
    { "add x0, x0, 1", 0x91000400, 0, true, true },
    { "sub sp, sp, 16", 0xd10043ff, 0, true, true },
    { "mov sp, x1", 0x9100003f, 0, false, false },
    { "bti c", 0xd503245f, 0, true, true },
    { "mrs x0, tpidr_el0", 0xd53bd040, 0, true, true },
    { "b.ne .-8", 0x54ffffc1, -8, true, true },
    { "cbz x1, .+1048572", 0xb47fffe1, 1048572, true, true },
    { "tbnz x2, 63, .-32768", 0xb7fc0002, -32768, true, true },
    { "b .-134217728", 0x16000000, -134217728, true, false },
    { "ret", 0xd65f03c0, 0, true, false },
    { "retaa", 0xd65f0bff, 0, true, false },
    { "retab", 0xd65f0fff, 0, true, false },
    { "ret x1", 0xd65f0020, 0, false, false },
    { "bl .+8", 0x94000002, 0, false, false },
    { "blr x2", 0xd63f0040, 0, false, false },
    { "br x17", 0xd61f0220, 0, false, false },
    { "braa x1, x2", 0xd71f0822, 0, false, false },
    { "svc 0", 0xd4000001, 0, false, false },
    { "brk 0", 0xd4200000, 0, false, false },
};

START_TEST(instructions)
{
    const uint8_t *code = (const uint8_t *)&examples[_i].word;
    struct leaf_step step = { 0 };
    ck_assert(!arch_leaf_step(code, 3, &step));
    ck_assert_msg(arch_leaf_step(code, 4, &step) == examples[_i].is_known &&
                      step.jump == examples[_i].jump && step.goes_on == examples[_i].goes_on,
                  "%s", examples[_i].text);
}

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, instructions, 0, sizeof examples / sizeof *examples);
}
