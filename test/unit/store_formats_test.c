/* The pieces of the store that the module and the reporter share. */
#include "base/memory.h"
#include "common/clock_rate.h"
#include "common/pack.h"
#include "common/process_stat.h"
#include "unit.h"

enum { MOST_WORDS = 1200 };

/* Long runs of zeros, and words with few and many bytes set. */
static struct pack_words random_words(void)
{
    size_t count = random() % MOST_WORDS;
    struct pack_words words = { allocate(MOST_WORDS, sizeof(uint64_t)), count };
    long rarity = 1 + random() % 2 * (random() % 600);
    for (size_t i = 0; i < count; i++)
        for (int byte = 0; random() % rarity == 0 && byte < 8; byte++)
            words.items[i] |= (uint64_t)(random() % 256) << 8 * (random() % 8);
    return words;
}

static uint8_t code[PACK_MAX_WORD_BYTES * MOST_WORDS];

/* Returns the length of the code. */
static size_t assert_round_trip(struct pack_words words, struct pack_words base)
{
    static struct pack_index index;
    static uint64_t decoded[MOST_WORDS];
    size_t bytes = pack_encode(words, base, &index, code);
    ck_assert_uint_le(bytes, PACK_MAX_WORD_BYTES * words.count);
    ck_assert(pack_decode(code, bytes, base, (struct pack_words){ decoded, words.count }));
    ck_assert_mem_eq(decoded, words.items, words.count * sizeof *decoded);
    return bytes;
}

START_TEST(packed_words_come_back_and_a_cut_code_is_refused)
{
    srandom(_i);
    struct pack_words words = random_words(), base = random_words();
    ck_assert_uint_le(assert_round_trip(words, words), 2 * (words.count / UINT8_MAX + 1));
    size_t bytes = assert_round_trip(words, base);
    ck_assert(!bytes || !pack_decode(code, random() % bytes, base, words));
    words.count--;
    ck_assert(!bytes || !pack_decode(code, bytes, base, words));
    free(words.items);
    free(base.items);
}
END_TEST

START_TEST(a_record_more_or_less_costs_little)
{
    static uint64_t longer[MOST_WORDS], shorter[MOST_WORDS - 5];
    for (size_t i = 0; i < MOST_WORDS; i++)
        shorter[i < 300 ? i : i - 5] = longer[i] = random();
    struct pack_words a = { longer, LENGTH_OF(longer) }, b = { shorter, LENGTH_OF(shorter) };
    ck_assert_uint_lt(assert_round_trip(a, b), 100);
    ck_assert_uint_lt(assert_round_trip(b, a), 100);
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
    tcase_add_test(tests, a_record_more_or_less_costs_little);
    tcase_add_test(tests, a_process_name_may_look_like_fields);
    tcase_add_test(tests, a_jump_is_told_from_drift_over_any_span);
}
