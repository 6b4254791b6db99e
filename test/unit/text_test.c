#include "base/memory.h"
#include "base/near_names.h"
#include "base/text.h"
#include "unit.h"

static void assert_text(char *text, const char *expected)
{
    ck_assert_str_eq(text, expected);
    free(text);
}

START_TEST(cleaning_keeps_letters_and_escapes_controls)
{
    assert_text(text_clean("größe::名前"), "größe::名前");
    assert_text(text_clean("a\033[2J\n\177"), "a\\x1b[2J\\x0a\\x7f");
    assert_text(text_clean("\xc2\x9b \xff \xe2\x80"), "\\xc2\\x9b \\xff \\xe2\\x80");
    const char reversal[] = { '\xe2', '\x80', '\xae', '\0' };
    assert_text(text_clean(reversal), "\\xe2\\x80\\xae");
}
END_TEST

START_TEST(shortened_text_fits_and_stays_whole)
{
    const char *text = "名前空間::widget::長い関数の名前";
    for (size_t width = 0; width < 40; width++) {
        char *shortened = text_shorten(text, width);
        ck_assert_uint_le(text_width(shortened), width);
        assert_text(text_clean(shortened), shortened);
        free(shortened);
    }
    assert_text(text_shorten("one::two::three::four", 14), "one:..ee::four");
    assert_text(text_shorten("one::two::three_four", 14), "on..three_four");
}
END_TEST

START_TEST(figures_have_three_digits)
{
    ck_assert_str_eq(figure_duration(2.14).text, "2.1 ns");
    ck_assert_str_eq(figure_duration(999).text, "999 ns");
    ck_assert_str_eq(figure_duration(999.7).text, "1.00 us");
    ck_assert_str_eq(figure_duration(12345678).text, "12.3 ms");
    ck_assert_str_eq(figure_duration(3.6e12).text, "3600 s");
    ck_assert_str_eq(figure_count(UINT64_MAX).text, "18,446,744,073,709,551,615");
    ck_assert_str_eq(figure_percent(0.01).text, "<0.1%");
}
END_TEST

static char *suggestions(const char *wanted)
{
    static const char *const names[] = { "free", "calloc", "malloc", "malloc", "json::parse" };
    struct near_names near = { .wanted = wanted };
    for (size_t i = 0; i < LENGTH_OF(names); i++)
        near_names_offer(&near, names[i]);
    return near_names_finish(&near);
}

START_TEST(near_names_come_nearest_first)
{
    assert_text(suggestions("maloc"), "; did you mean malloc or calloc?");
    assert_text(suggestions("Parse*"), "; did you mean json::parse?");
    assert_text(suggestions("pthread_create"), "");
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests, cleaning_keeps_letters_and_escapes_controls);
    tcase_add_test(tests, shortened_text_fits_and_stays_whole);
    tcase_add_test(tests, figures_have_three_digits);
    tcase_add_test(tests, near_names_come_nearest_first);
}
