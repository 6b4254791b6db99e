// NOLINTBEGIN(bugprone-suspicious-include): the module is not a library to link with.
#include "arch/x86_64/leaf_step.c"
#include "stubs/leaf.c"
// NOLINTEND(bugprone-suspicious-include)

#include "unit.h"

#include <stdlib.h>

#define CODE(text) (const uint8_t *)(text), sizeof(text) - 1

static const struct {
    const char *shape;
    const uint8_t *code;
    size_t bytes, entry;
    bool is_leaf;
} examples[] = {
    { "a return", CODE("\xc3"), 0, true },
    { "between two callers", CODE("\xff\xd0\x90\xc3\xff\xd0"), 2, true },
    { "a loop", CODE("\xff\xcf\x75\xfc\xc3"), 0, false },
    { "two returns", CODE("\x75\x01\xc3\x90\xc3"), 0, true },
    { "a call's bytes in an operand", CODE("\xb8\xe8\xff\xd0\xcc\xc3"), 0, true },
    { "a call", CODE("\xe8\0\0\0\0\xc3"), 0, false },
    { "a call past the first return", CODE("\x75\x01\xc3\xff\xd0\xc3"), 0, false },
    { "a call below", CODE("\xff\xd0\xc3\x75\xfb\xc3"), 3, false },
    { "a call two jumps below", CODE("\xff\xd0\xc3\xeb\xfb\xeb\xfc"), 5, false },
    { "a jump through a pointer", CODE("\xff\xe0"), 0, false },
    { "a jump out, upwards", CODE("\x75\x10\xc3"), 0, false },
    { "a jump out, downwards", CODE("\x75\xf0\xc3"), 0, false },
    { "running off the end", CODE("\x90\x90"), 0, false },
    { "a system call", CODE("\x0f\x05\xc3"), 0, false },
    { "a switch to a stack in a register", CODE("\x48\x89\xf4\xc3"), 0, false },
    { "a switch to a stack in memory", CODE("\x48\x8b\x26\xc3"), 0, false },
    { "a copy of rsp in r12", CODE("\x49\x89\xe4\xc3"), 0, true },
    { "a breakpoint", CODE("\xcc\xd0\xc3"), 0, false },
};

START_TEST(shapes)
{
    bool is_leaf = leaf_is_straight(examples[_i].code + examples[_i].entry,
                                    examples[_i].bytes - examples[_i].entry);
    ck_assert_msg(is_leaf == examples[_i].is_leaf, "%s", examples[_i].shape);
}

enum { INSTRUCTIONS = 12 };
enum { NOP = 0x66, RETURN = 0xf3, CALL = 0xff, JUMP = 0xeb, BRANCH = 0x75 };

/* Every instruction has two bytes. */
static bool only_returns(uint8_t (*code)[2], int at, int earlier)
{
    if (at == earlier)
        return true; /* it never returns, with or without a stub */
    if (at < earlier || at >= INSTRUCTIONS || code[at][0] == CALL)
        return false;
    return code[at][0] == RETURN ||
           ((code[at][0] == NOP || only_returns(code, at + 1 + (int8_t)code[at][1] / 2, at)) &&
            (code[at][0] == JUMP || only_returns(code, at + 1, at)));
}

START_TEST(no_path_through_a_leaf_meets_a_call_or_a_loop)
{
    static const uint8_t kinds[][2] = {
        { NOP, 0x90 }, { RETURN, 0xc3 }, { CALL, 0xd0 }, { JUMP }, { BRANCH },
    };
    unsigned seed = 1, leaves = 0;
    for (int round = 0; round < 100000; round++) {
        uint8_t code[INSTRUCTIONS][2];
        for (int i = 0; i < INSTRUCTIONS; i++) {
            memcpy(code[i], kinds[rand_r(&seed) % COUNT_OF(kinds)], 2);
            if (!code[i][1])
                code[i][1] = 2 * (rand_r(&seed) % 9 - 5);
        }
        size_t entry = rand_r(&seed) % INSTRUCTIONS;
        if (!leaf_is_straight(code[entry], sizeof code - 2 * entry))
            continue;
        leaves++;
        ck_assert(only_returns(code, (int)entry, -1));
    }
    ck_assert_uint_gt(leaves, 20000);
}

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, shapes, 0, COUNT_OF(examples));
    tcase_add_test(tests, no_path_through_a_leaf_meets_a_call_or_a_loop);
}
