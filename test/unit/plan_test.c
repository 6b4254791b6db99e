#include "unit.h"

#include "common/plan.h"

#include <stdio.h>

/* The plan of plugin_* for test/scenario/functions/plugin.c, built for x86-64. */
static union {
    struct plan_header header;
    uint8_t bytes[4096];
} file;

static size_t load_version_1(void)
{
    FILE *stream = fopen(TEST_SOURCE_DIR "/fixtures/version-1.plan", "rb");
    ck_assert_ptr_nonnull(stream);
    size_t size = fread(&file, 1, sizeof file, stream);
    fclose(stream);
    return size;
}

static struct plan_object *first_object(void)
{
    return (struct plan_object *)plan_at(&file.header, file.header.objects);
}

START_TEST(version_1_reads)
{
    ck_assert_pstr_eq(plan_problem(&file, load_version_1()), NULL);
    ck_assert_str_eq(plan_at(&file.header, file.header.globs), "plugin_*");
    struct plan_identity identity = plan_identity_of("\x01\x23\xab\xcd", 4);
    const struct plan_object *object = plan_find(&file.header, &identity);
    ck_assert_ptr_nonnull(object);
    ck_assert_str_eq(plan_at(&file.header, object->name), "libplugin.so");
    ck_assert_uint_eq(object->function_count, 2);
    const struct plan_function *functions = plan_at(&file.header, object->functions);
    ck_assert_str_eq(plan_at(&file.header, functions[1].name), "plugin_work");

    char name[PLAN_FILE_NAME_BYTES];
    plan_file_name(&identity, name);
    ck_assert_str_eq(name, "0123abcd");
    identity.length--;
    ck_assert_ptr_null(plan_find(&file.header, &identity));
}
END_TEST

START_TEST(every_cut_and_every_changed_bit_is_refused)
{
    size_t size = load_version_1();
    for (size_t at = 0; at < size; at++) {
        ck_assert_ptr_nonnull(plan_problem(&file, at));
        for (int bit = 0; bit < 8; bit++) {
            file.bytes[at] ^= 1 << bit;
            ck_assert_ptr_nonnull(plan_problem(&file, size));
            file.bytes[at] ^= 1 << bit;
        }
    }
    file.header.version++;
    ck_assert_ptr_nonnull(strstr(plan_problem(&file, size), "version"));
}
END_TEST

START_TEST(a_right_checksum_does_not_excuse_a_wrong_offset)
{
    size_t size = load_version_1();
    struct plan_object *object = first_object();
    struct plan_function *function = (void *)plan_at(&file.header, object->functions);
    struct plan_relocation *relocation = (void *)plan_at(&file.header, object->relocations);
    uint32_t *fields[] = { &file.header.globs,       &file.header.object_count,
                           &object->identity.length, &object->skipped,
                           &object->function_count,  &object->block_bytes,
                           &object->relocations,     &function->name,
                           &function->moved,         &function->patch,
                           &relocation->at,          &relocation->kind };
    const uint32_t wrong_values[] = { size, UINT32_MAX - 7 };
    for (size_t i = 0; i < 2 * sizeof fields / sizeof *fields; i++) {
        uint32_t *field = fields[i / 2], right = *field;
        *field = wrong_values[i % 2];
        file.header.checksum = plan_checksum(&file, size);
        ck_assert_msg(plan_problem(&file, size), "field %zu", i / 2);
        *field = right;
    }
}
END_TEST

/* The results are what GNU as makes of the same branches. */
START_TEST(relocations_encode_up_to_their_reach)
{
    enum { PLACE = 0x10000000 };
    static const struct {
        enum plan_relocation_kind kind;
        uint32_t before;
        int64_t distance;
        uint32_t after; /* 0 if out of reach */
    } cases[] = {
        { PLAN_X86_REL32, 0, 0x104, 0x100 },
        { PLAN_X86_REL32, 0, 0x80000004, 0 },
        { PLAN_X86_COPIED, 0xfffffff0, 0x100, 0xf0 },
        { PLAN_X86_COPIED, 0x7fffffff, 1, 0 },
        { PLAN_A64_BRANCH, 0, -0x8000000, 0x16000000 },
        { PLAN_A64_BRANCH, 0, 0x8000000, 0 },
        { PLAN_A64_PAGE, 0xf0ffffe3, 0x5678, 0xb0000023 },
        { PLAN_A64_PAGE, 0x90000003, 0x100000000, 0 },
        { PLAN_ARM_BRANCH, 0, 0, 0xeafffffe },
        { PLAN_ARM_BRANCH, 0, 0x2000008, 0 },
        { PLAN_THUMB_BRANCH, 0, 0, 0xbffef7ff },
        { PLAN_THUMB_BRANCH, 0, 0x800004, 0x9800f000 },
        { PLAN_THUMB_BRANCH, 0, 0x1000004, 0 },
    };
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        uint32_t word = cases[i].before;
        bool fits =
            plan_relocate((uint8_t *)&word, cases[i].kind, PLACE, PLACE + cases[i].distance);
        ck_assert_msg((fits ? word : 0) == cases[i].after, "case %zu gave %#x", i, word);
    }
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests, version_1_reads);
    tcase_add_test(tests, every_cut_and_every_changed_bit_is_refused);
    tcase_add_test(tests, a_right_checksum_does_not_excuse_a_wrong_offset);
    tcase_add_test(tests, relocations_encode_up_to_their_reach);
}
