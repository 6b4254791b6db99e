#include "plan/x86_search.h"
#include "unit.h"

#include <stdlib.h>

enum { CODE_BYTES = 3000, ADDRESS = 0x10000, SEEDS = 60 };

static uint8_t bytes[CODE_BYTES];
static const struct code_span code = { bytes, ADDRESS, CODE_BYTES };

/* Bytes of any value, with enough small ones that displacements stay inside the code. */
static void make_code(unsigned seed)
{
    static const uint8_t branches[] = { 0xe8, 0xe9, 0x0f, 0x84, 0xc7, 0xf8, 0x05, 0x3d };
    srand(seed);
    for (size_t at = 0; at < CODE_BYTES; at++) {
        bytes[at] = rand() % 3 ? rand() : branches[rand() % LENGTH_OF(branches)];
        if (rand() % 8 == 0 && at + 5 <= CODE_BYTES) {
            int32_t distance = rand() % CODE_BYTES - (int)at;
            memcpy(bytes + at + 1, &distance, sizeof distance);
            at += sizeof distance;
        }
    }
    /* Decodings of this never meet. */
    if (seed % 4 == 0)
        memset(bytes + 1000, 0x04, 700);
}

START_TEST(a_boundary_is_one_of_decoding_from_the_start)
{
    make_code(_i);
    bool is_start[CODE_BYTES] = { 0 };
    struct instruction instruction;
    for (size_t at = 0; at < CODE_BYTES; at += instruction.length) {
        is_start[at] = true;
        instruction_decode_x86_64(&code, at, &instruction);
    }
    size_t wrong = 0, near = 0;
    for (size_t at = 0; at < CODE_BYTES; at++) {
        size_t boundary = x86_search_boundary(&code, at);
        wrong += boundary > at || !is_start[boundary];
        near += at - boundary < 200;
    }
    ck_assert_uint_eq(wrong, 0);
    ck_assert_uint_gt(near, CODE_BYTES / 2);
}
END_TEST

static bool has_suspect(const struct x86_suspects *suspects, size_t at,
                        const struct instruction *instruction)
{
    ARRAY_EACH (suspect, *suspects)
        if (suspect->field_at - at < instruction->length &&
            (suspect->kind == SUSPECT_CALL) == (instruction->flow == FLOW_CALL))
            return true;
    return false;
}

START_TEST(no_reference_to_a_watched_address_is_missed)
{
    make_code(_i);
    uint64_t watched[CODE_BYTES / 64 + 1] = { 0 };
    struct code_map map = { .start = ADDRESS, .size = CODE_BYTES, .marks[MARK_WATCHED] = watched };
    struct x86_suspects suspects = { 0 };
    size_t references = 0, missed = 0;
    for (size_t at = 0; at < CODE_BYTES; at++) {
        struct instruction instruction;
        if (!instruction_decode_x86_64(&code, at, &instruction) || !instruction.target)
            continue;
        bool accesses = instruction.traits & TRAIT_ACCESSES_TARGET;
        uint64_t reached = instruction.target + (accesses ? rand() % USUAL_ACCESS_BYTES : 0);
        memset(watched, 0, sizeof watched);
        code_map_mark(&map, MARK_WATCHED, reached);
        x86_search_suspects(&map, &code, &suspects);
        references += code_map_marked(&map, MARK_WATCHED, reached);
        missed += code_map_marked(&map, MARK_WATCHED, reached) &&
                  !has_suspect(&suspects, at, &instruction);
    }
    ck_assert_uint_eq(missed, 0);
    ck_assert_uint_gt(references, 100);
    ARRAY_FREE(suspects);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, a_boundary_is_one_of_decoding_from_the_start, 0, SEEDS);
    tcase_add_loop_test(tests, no_reference_to_a_watched_address_is_missed, 0, SEEDS);
}
