#include "common/x86_length.h"
#include "unit.h"

#include <inttypes.h>
#include <link.h>
#include <stdio.h>
#include <stdlib.h>

/* Reads bytes written as "48 8b 05". */
static size_t parse_bytes(const char *text, uint8_t *bytes, size_t capacity)
{
    size_t count = 0;
    for (; count < capacity && strspn(text, "0123456789abcdef") == 2; text += text[2] ? 3 : 2)
        bytes[count++] = strtoul(text, NULL, 16);
    return count;
}

static const struct {
    const char *bytes;
    int rip_at;
    enum flow flow;
    int target_offset; /* 0 if it has none */
} examples[] = {
    { "90", 0, FLOW_NEXT, 0 },
    { "f3 0f 1e fa", 0, FLOW_NEXT, 0 },
    { "ff 15 10 00 00 00", 2, FLOW_INDIRECT_CALL, 0x16 },
    { "f2 ff 25 f0 ff ff ff", 3, FLOW_INDIRECT_JUMP, -9 },
    { "48 83 3d 10 00 00 00 00", 3, FLOW_NEXT, 0x18 },
    { "48 8b 04 25 10 00 00 00", 0, FLOW_NEXT, 0 },
    { "48 b8 ff 15 00 00 00 00 00 00", 0, FLOW_NEXT, 0 },
    { "66 b8 01 00", 0, FLOW_NEXT, 0 },
    { "48 66 b8 01 00", 0, FLOW_NEXT, 0 },
    { "67 a1 00 00 00 00", 0, FLOW_NEXT, 0 },
    { "f7 c0 01 00 00 00", 0, FLOW_NEXT, 0 },
    { "f7 d8", 0, FLOW_NEXT, 0 },
    { "c8 10 00 00", 0, FLOW_NEXT, 0 },
    { "66 66 48 e8 01 00 00 00", 0, FLOW_CALL, 9 },
    { "eb fc", 0, FLOW_JUMP, -2 },
    { "0f 84 00 01 00 00", 0, FLOW_CONDITIONAL, 0x106 },
    { "c7 f8 02 00 00 00", 0, FLOW_CONDITIONAL, 8 },
    { "c2 08 00", 0, FLOW_RETURN, 0 },
    { "0f 0b", 0, FLOW_TRAP, 0 },
    { "66 0f 3a 0f c1 08", 0, FLOW_NEXT, 0 },
    { "66 0f 78 c0 01 02", 0, FLOW_NEXT, 0 },
    { "c5 f8 77", 0, FLOW_NEXT, 0 },
    { "c4 e3 7d 18 05 01 00 00 00 01", 5, FLOW_NEXT, 11 },
    { "62 f1 7c 48 10 44 24 01", 0, FLOW_NEXT, 0 },
    { "8f e8 78 c2 c1 07", 0, FLOW_NEXT, 0 },
    { "8f 00", 0, FLOW_NEXT, 0 },
};

START_TEST(decodes_example_and_refuses_its_beginnings)
{
    uint8_t code[X86_MAX_INSTRUCTION_BYTES];
    size_t count = parse_bytes(examples[_i].bytes, code, sizeof code);
    struct x86_instruction instruction;
    for (size_t available = 0; available < count; available++)
        ck_assert(!x86_decode(code, available, &instruction));
    ck_assert(x86_decode(code, count, &instruction));
    ck_assert_int_eq(instruction.length, count);
    ck_assert_int_eq(instruction.rip_at, examples[_i].rip_at);
    ck_assert_int_eq(x86_flow(code, &instruction), examples[_i].flow);
    if (examples[_i].target_offset)
        ck_assert_int_eq(x86_target_offset(code, &instruction), examples[_i].target_offset);
}

START_TEST(refuses_what_has_no_certain_length)
{
    static const char *const refused[] = { "06", "66 e8 00 00 00 00", "d5 00 90",
                                           "62 f4 7c 08 00 c0",
                                           "66 66 66 66 66 66 66 66 66 66 66 66 66 66 66 90" };
    for (size_t i = 0; i < sizeof refused / sizeof *refused; i++) {
        uint8_t code[64] = { 0 };
        struct x86_instruction instruction;
        parse_bytes(refused[i], code, sizeof code);
        ck_assert_msg(!x86_decode(code, sizeof code, &instruction), "%s", refused[i]);
    }
}

static int find_libc(struct dl_phdr_info *object, size_t size, void *path)
{
    (void)size;
    *(const char **)path = object->dlpi_name;
    return strstr(object->dlpi_name, "/libc.so") != NULL;
}

static bool agrees_with_line(const char *line, const char *bytes, const char *text)
{
    uint8_t code[X86_MAX_INSTRUCTION_BYTES] = { 0 };
    size_t count = parse_bytes(bytes, code, sizeof code);
    struct x86_instruction instruction;
    if (code[0] == 0x9b) /* objdump joins fwait to the next instruction */
        return true;
    if (!x86_decode(code, count, &instruction) || instruction.length != count ||
        !instruction.rip_at != !strstr(text, "(%rip)"))
        return false;
    if (!instruction.rip_at && !instruction.branch_at)
        return true;
    char target[32];
    snprintf(target, sizeof target, " %" PRIx64 " ",
             (uint64_t)strtoull(line, NULL, 16) + x86_target_offset(code, &instruction));
    return strstr(text, target);
}

START_TEST(agrees_with_objdump_on_the_c_library)
{
    const char *path = NULL;
    ck_assert(dl_iterate_phdr(find_libc, &path));
    setenv("LIBRARY", path, 1);
    FILE *listing = popen("objdump -d -w \"$LIBRARY\"", "r");
    ck_assert(listing);
    size_t count = 0;
    for (char line[1024]; fgets(line, sizeof line, listing);) {
        const char *bytes = strchr(line, '\t');
        const char *text = bytes ? strchr(bytes + 1, '\t') : NULL;
        if (!text || strstr(text, "(bad)"))
            continue;
        if (!agrees_with_line(line, bytes + 1, text))
            ck_abort_msg("%s", line);
        count++;
    }
    ck_assert_int_eq(pclose(listing), 0);
    ck_assert_uint_gt(count, 100000);
}

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, decodes_example_and_refuses_its_beginnings, 0,
                        sizeof examples / sizeof *examples);
    tcase_add_test(tests, refuses_what_has_no_certain_length);
#ifdef __x86_64__
    tcase_add_test(tests, agrees_with_objdump_on_the_c_library);
#else
    (void)agrees_with_objdump_on_the_c_library;
#endif
}
