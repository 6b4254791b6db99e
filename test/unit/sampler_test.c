/* The sampler's picture of an address space, and its DWARF expressions. */
#include "sampler/expression.h"
#include "sampler/space.h"
#include "unit/unit.h"

#include <dwarf.h>

enum { PAGE = 4096, PAGES = 48 };

START_TEST(the_latest_mapping_of_a_page_wins)
{
    static const char *const paths[] = { NULL, "/missing/a.so", "/missing/b.so" };
    struct mapping pages[PAGES] = { 0 };
    struct code_files files = { 0 };
    struct space space = { 0 };
    unsigned seed = _i;
    for (int round = 0; round < 30; round++) {
        uint64_t first = rand_r(&seed) % PAGES, count = 1 + rand_r(&seed) % (PAGES - first) / 3;
        struct event_map map = { .start = first * PAGE, .bytes = count * PAGE };
        map.offset = (uint64_t)(rand_r(&seed) % 9) * PAGE;
        map.path = paths[rand_r(&seed) % LENGTH_OF(paths)];
        space_map(&space, &files, &map);
        for (uint64_t i = 0; i < count; i++)
            pages[first + i] =
                (struct mapping){ .end = 1,
                                  .offset = map.offset + i * PAGE,
                                  .file = map.path ? code_files_get(&files, &map) : NULL };
    }
    for (uint64_t i = 0; i < PAGES; i++) {
        struct code code = space_code_at(&space, &files, i * PAGE + 5);
        ck_assert_int_eq(code.kind != IN_NOTHING, pages[i].end);
        ck_assert_ptr_eq(code.file, pages[i].file);
    }
    ARRAY_EACH (mapping, space.mappings)
        ck_assert_uint_eq(mapping->offset, pages[mapping->start / PAGE].offset);
    space_free(&space);
    code_files_free(&files);
}

static bool read_doubled(void *unused, uintptr_t address, uintptr_t *word)
{
    (void)unused;
    *word = 2 * address;
    return address != 0;
}

static const struct machine_state state = { .registers.values = { [7] = 1000, [16] = 0x40b },
                                            .frame_address = 500,
                                            .read = read_doubled };

#define OP(name, operand)                         \
    {                                             \
        .atom = DW_OP_##name, .number = (operand) \
    }

START_TEST(a_plt_entry_has_its_frame)
{
    const Dwarf_Op rule[] = { OP(breg7, 8), OP(breg16, 0), OP(lit15, 0), OP(and, 0), OP(lit11, 0),
                              OP(ge, 0),    OP(lit3, 0),   OP(shl, 0),   OP(plus, 0) };
    uintptr_t value;
    ck_assert(expression_value(&state, rule, LENGTH_OF(rule), &value));
    ck_assert_uint_eq(value, 1016);
}

START_TEST(a_location_is_read_unless_it_is_a_value)
{
    const Dwarf_Op rule[] = { OP(call_frame_cfa, 0), OP(plus_uconst, -8), OP(stack_value, 0) };
    uintptr_t value;
    ck_assert(expression_contents(&state, rule, 2, &value) && value == 984);
    ck_assert(expression_contents(&state, rule, 3, &value) && value == 492);
}

START_TEST(faulty_expressions_fail)
{
    const Dwarf_Op faulty[][2] = { { OP(lit1, 0), OP(plus, 0) },
                                   { OP(lit0, 0), OP(deref, 0) },
                                   { OP(lit1, 0), OP(skip, 0) },
                                   { OP(lit1, 0), OP(bregx, 99) } };
    Dwarf_Op too_deep[40];
    uintptr_t value;
    for (size_t i = 0; i < LENGTH_OF(faulty); i++)
        ck_assert(!expression_value(&state, faulty[i], 2, &value));
    for (size_t i = 0; i < LENGTH_OF(too_deep); i++)
        too_deep[i] = (Dwarf_Op)OP(lit1, 0);
    ck_assert(!expression_value(&state, too_deep, LENGTH_OF(too_deep), &value));
}

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, the_latest_mapping_of_a_page_wins, 0, 100);
    tcase_add_test(tests, a_plt_entry_has_its_frame);
    tcase_add_test(tests, a_location_is_read_unless_it_is_a_value);
    tcase_add_test(tests, faulty_expressions_fail);
}
