#include "common/filter.h"
#include "common/setting_values.h"
#include "unit.h"

#include <fnmatch.h>
#include <stdlib.h>

#define LIBC "/lib/libc.so.6"

static const struct {
    const char *list, *symbol, *library;
    bool matches;
} examples[] = {
    { "malloc", "malloc", LIBC, true },         { "malloc", "malloc_trim", LIBC, false },
    { " free , ,str* ", "strlen", LIBC, true }, { "mem[cs]*", "memmove", LIBC, false },
    { "*@libc", "puts", LIBC, true },           { "*@libc", "crypt", "/lib/libcrypt.so.1", false },
    { "*@libc.so", "puts", LIBC, true },        { "*@/lib/*", "puts", LIBC, true },
    { "*@libm", "puts", NULL, true },           { "f(int, long),g", "f(int, long)", LIBC, true },
    { "operator[]", "operator[]", LIBC, true }, { "operator\\*", "operator+", LIBC, false },
    { ":io", "fopen64", LIBC, true },           { ":io", "fwrite_unlocked", LIBC, true },
    { ":io", "__fprintf_chk", LIBC, true },     { ":io", "__pread64_chk", LIBC, true },
    { ":io", "malloc", LIBC, false },           { ":memory", "calloc", LIBC, true },
    { ":string", "strlen", LIBC, true },        { ":locks", "pthread_mutex_lock", LIBC, true },
    { ":math", "sqrtf", "libm.so.6", true },    { ":math@libc", "sqrtf", "libm.so.6", false },
};

START_TEST(lists_match_as_documented)
{
    ck_assert_ptr_null(filter_problem(examples[_i].list));
    ck_assert_int_eq(filter_matches(examples[_i].list, examples[_i].symbol, examples[_i].library),
                     examples[_i].matches);
}
END_TEST

START_TEST(bad_lists_say_why)
{
    ck_assert_ptr_nonnull(strstr(filter_problem("a,:net"), "unknown group"));
    ck_assert_ptr_nonnull(strstr(filter_problem("@libc"), "symbol is missing"));
    ck_assert_ptr_nonnull(strstr(filter_problem("puts@"), "library is missing"));
}
END_TEST

static void join_at_random(char *text, const char *const *pieces, size_t count, unsigned *seed)
{
    *text = '\0';
    for (int left = rand_r(seed) % 7; left; left--)
        text = stpcpy(text, pieces[rand_r(seed) % count]);
}

START_TEST(globs_agree_with_fnmatch)
{
    static const char *const pieces[] = { "a", "b", "c", "*", "?", "[ab]", "[!a]", "[b-c]", "\\a" };
    unsigned seed = 1, matched = 0;

    for (int i = 0; i < 50000; i++) {
        char glob[64], text[64];
        join_at_random(glob, pieces, sizeof pieces / sizeof *pieces, &seed);
        join_at_random(text, pieces, 3, &seed);
        bool expected = fnmatch(glob, text, 0) == 0;
        if (filter_glob_matches(glob, strlen(glob), text) != expected)
            ck_abort_msg("'%s' against '%s'", glob, text);
        matched += expected;
    }
    ck_assert_uint_gt(matched, 1000);
}
END_TEST

START_TEST(modes_are_whole_words_in_any_case)
{
    enum rec_mode mode = REC_MODE_TIME;

    ck_assert_ptr_null(setting_parse_mode("Count", &mode));
    ck_assert_int_eq(mode, REC_MODE_COUNT);
    ck_assert_ptr_nonnull(setting_parse_mode("counts", &mode));
    ck_assert_ptr_nonnull(setting_parse_mode("sam", &mode));
}
END_TEST

START_TEST(megabytes_are_in_range)
{
    static const char *const bad[] = { "", "0", "2049", "-1", "1.5", "4294967297" };
    unsigned megabytes = 0;

    ck_assert_ptr_null(setting_parse_megabytes("2048", &megabytes));
    ck_assert_uint_eq(megabytes, 2048);
    for (size_t i = 0; i < sizeof bad / sizeof *bad; i++)
        ck_assert_ptr_nonnull(setting_parse_megabytes(bad[i], &megabytes));
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, lists_match_as_documented, 0, sizeof examples / sizeof *examples);
    tcase_add_test(tests, bad_lists_say_why);
    tcase_add_test(tests, globs_agree_with_fnmatch);
    tcase_add_test(tests, modes_are_whole_words_in_any_case);
    tcase_add_test(tests, megabytes_are_in_range);
}
