/* The pieces of the store that the module and the reporter share. */
#include "base/memory.h"
#include "common/clock_rate.h"
#include "common/pack.h"
#include "common/process_stat.h"
#include "common/recording.h"
#include "unit.h"

/* Long runs of zeros, and words with few and many bytes set. */
static struct pack_words random_words(void)
{
    struct pack_words words = { 0 };
    for (enum pack_kind kind = 0; kind < PACK_KINDS; kind++) {
        words.records[kind] = random() % 2 * (random() % 12);
        words.count += words.records[kind] * pack_record_words(kind);
    }
    words.items = allocate(words.count + 1, sizeof(uint64_t));
    long rarity = 1 + random() % 2 * (random() % 60);
    for (size_t i = 0; i < words.count; i++)
        for (int byte = 0; random() % rarity == 0 && byte < 8; byte++)
            words.items[i] |= (uint64_t)(random() % 256) << 8 * (random() % 8);
    return words;
}

static uint8_t code[PACK_MAX_CODE_BYTES];

/* Returns the length of the code. */
static size_t assert_round_trip(const struct pack_words *words, const struct pack_words *base)
{
    static uint64_t items[PACK_MAX_WORDS];
    struct pack_words decoded = { .items = items, .count = words->count };
    size_t bytes = pack_encode(words, base, code);
    ck_assert(pack_decode(code, bytes, base, &decoded));
    ck_assert_mem_eq(items, words->items, words->count * sizeof *items);
    return bytes;
}

START_TEST(packed_words_come_back_and_a_cut_code_is_refused)
{
    srandom(_i);
    struct pack_words words = random_words(), base = random_words();
    ck_assert_uint_le(assert_round_trip(&words, &words), 12);
    assert_round_trip(&words, &(struct pack_words){ 0 });
    size_t bytes = assert_round_trip(&words, &base);
    ck_assert(!pack_decode(code, bytes - 1 - random() % 2, &base, &words));
    words.count--;
    ck_assert(!pack_decode(code, bytes, &base, &words));
    free(words.items);
    free(base.items);
}
END_TEST

START_TEST(a_context_with_one_call_costs_about_its_time)
{
    enum { CONTEXTS = 200 };
    static struct rec_context contexts[2][CONTEXTS];
    struct pack_words words[2];
    for (int i = 0; i < 2; i++) {
        for (uint32_t k = 0; k < CONTEXTS; k++) {
            int64_t ticks = (1 + random() % 256) << 4;
            contexts[i][k] = (struct rec_context){ .own_ticks = ticks,
                                                   .total_ticks = ticks,
                                                   .min_ticks = ticks,
                                                   .max_ticks = ticks,
                                                   .site = k * k * 48 + i * 64 };
        }
        words[i] = (struct pack_words){ (uint64_t *)contexts[i],
                                        CONTEXTS * pack_record_words(PACK_CONTEXT),
                                        { [PACK_CONTEXT] = CONTEXTS } };
    }
    ck_assert_uint_lt(assert_round_trip(&words[1], &words[0]), (size_t)2 * CONTEXTS);
}
END_TEST

START_TEST(a_process_name_may_look_like_fields)
{
    struct process_stat stat = process_stat_parse(
        "7 (a) R 9 (\n) T 41 7 7 0 -1 4194304 1 0 0 0 0 0 0 0 20 -5 3 0 5000000000 8 9\n");
    ck_assert(stat.state == 'T' && stat.parent == 41 && stat.threads == 3);
    ck_assert_uint_eq(stat.birth, 5000000000);
    stat = process_stat_parse("");
    ck_assert(!stat.state && !stat.parent && !stat.birth);
}
END_TEST

/* A counter of 3 GHz that is about to wrap, and a clock that is off by `error_ns`. */
static struct rec_clock_pair pair_at(uint64_t ns, int64_t error_ns)
{
    return (struct rec_clock_pair){ UINT64_MAX - 1000 + 3 * ns, 1000000000000000 + ns + error_ns };
}

START_TEST(a_jump_is_told_from_drift_over_any_span)
{
    for (int64_t known_ns = 50000; known_ns < 100000000000000; known_ns *= 7) {
        for (int64_t all_ns = 2 * known_ns; all_ns < 1000000000000000; all_ns *= 50) {
            struct rec_clock_pair from = pair_at(0, 0), known = pair_at(known_ns, 40);
            ck_assert(clock_rate_has_held(from, known, pair_at(all_ns, all_ns / 2000)));
            ck_assert(!clock_rate_has_held(from, known, pair_at(all_ns, all_ns / 100)));
            ck_assert(!clock_rate_has_held(from, known, pair_at(all_ns, -all_ns / 100)));
            ck_assert(!clock_rate_has_held(from, known, pair_at(all_ns, -2 * all_ns)));
        }
    }
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, packed_words_come_back_and_a_cut_code_is_refused, 0, 200);
    tcase_add_test(tests, a_context_with_one_call_costs_about_its_time);
    tcase_add_test(tests, a_process_name_may_look_like_fields);
    tcase_add_test(tests, a_jump_is_told_from_drift_over_any_span);
}
