#include "base/memory.h"
#include "demangle/demangle.h"
#include "demangle/outline.h"
#include "unit.h"

#include <stdio.h>

static void assert_text(char *text, const char *expected)
{
    ck_assert_pstr_eq(text, expected);
    free(text);
}

static const struct {
    const char *mangled, *full, *plain, *shortened;
} names[] = {
    { "_ZN3geo3BoxIiE4growERKi", "geo::Box<int>::grow(int const&)", "geo::Box<int>::grow",
      "geo::Box<>::grow" },
    { "_Z4scanIPcEiT_.cold", "int scan<char*>(char*) [clone .cold]", "scan<char*>", "scan<>" },
    { "_ZN3BoxIS_IiEElsEi", "Box<Box<int> >::operator<<(int)", "Box<Box<int> >::operator<<",
      "Box<>::operator<<" },
    { "_ZltIiEbT_S0_", "bool operator< <int>(int, int)", "operator< <int>", "operator< <>" },
    { "_ZN3BoxIiEptEv", "Box<int>::operator->()", "Box<int>::operator->", "Box<>::operator->" },
    { "Box<Box<int> >::grow", NULL, NULL, "Box<>::grow" },
    { "_ZNSt7__cxx114listIiE4sortEv", "std::__cxx11::list<int>::sort()",
      "std::__cxx11::list<int>::sort", "std::list<>::sort" },
    { "_Z4nameB5cxx11v", "name[abi:cxx11]()", "name[abi:cxx11]", "name" },
    { "_ZN3geo5shape4area17h0123456789abcdefE", "geo::shape::area", "geo::shape::area",
      "geo::shape::area" },
    { "_ZN42_$LT$Box$LT$T$GT$$u20$as$u20$geo..Area$GT$4area17h0123456789abcdefE",
      "<Box<T> as geo::Area>::area", "<Box<T> as geo::Area>::area", "<Box<> as geo::Area>::area" },
    { "_RNvNtCs1234_3geo5shape4area", "geo::shape::area", "geo::shape::area", "geo::shape::area" },
    { "_D3geo5Shape4areaMxFiZd", "geo.Shape.area(int) const", "geo.Shape.area", "geo.Shape.area" },
    { "__1cDgeoDBox4Ci_Egrow6Mrki_v_", "void geo::Box<int>::grow(const int&)",
      "geo::Box<int>::grow", "geo::Box<>::grow" },
};

/* As clang 19 mangles concepts, requires clauses, `auto` values and enable_if. */
static const struct {
    const char *mangled, *outline, *marked;
} new_names[] = {
    { "_ZN4shop3putITkSt8integraliEEvT_", "shop::put", "shop::put<...>" },
    { "_ZN4shop3putIiEEvT_QgtstS1_Li2E.cold", "shop::put", "shop::put<...>" },
    { "_ZN4shop3putIiTnNSt9enable_ifIXgtstT_Li2EEiE4typeELi0EEEvS2_", "shop::put",
      "shop::put<...>" },
    { "_ZNK4shop3BoxILi3EEclITnDaLi1EEEvv", "shop::Box::operator()",
      "shop::Box<...>::operator()<...>" },
    { "_ZN4shop3BoxILi3EEC2ITkSt8integraliEET_", "shop::Box::Box", "shop::Box<...>::Box<...>" },
    { "_ZThn8_N4shop3BoxITnDaLi3EE3putEv", "non-virtual thunk to shop::Box::put",
      "non-virtual thunk to shop::Box<...>::put" },
    { "_ZZN4shop3putITkSt8integraliEEvT_ENKUlTkSt8integralS1_E_clIiEEDaS1_",
      "shop::put::{lambda(...)#1}::operator()",
      "shop::put<...>::{lambda(...)#1}::operator()<...>" },
    { "_ZN4shop3putIiQrQT__XplfL0p_Li1ERSt8integralTS1_QgtstS1_Li1EEEEvS1_", "shop::put",
      "shop::put<...>" },
};

START_TEST(each_language_has_three_forms)
{
    assert_text(demangle_full(names[_i].mangled), names[_i].full);
    assert_text(demangle_plain(names[_i].mangled), names[_i].plain);
    assert_text(demangle_short(names[_i].mangled), names[_i].shortened);
}
END_TEST

static char *outlined(const char *name, bool marks_templates)
{
    char *outline = outline_of(name, marks_templates);
    char *text = outline ? demangle_plain(outline) : NULL;
    free(outline);
    return text;
}

START_TEST(new_cxx_keeps_its_qualified_name)
{
    const char *name = new_names[_i].mangled;
    assert_text(outlined(name, false), new_names[_i].outline);
    assert_text(outlined(name, true), new_names[_i].marked);
    /* A newer libiberty may give more. */
    char *full = demangle_full(name), *plain = demangle_plain(name);
    ck_assert(full && strstr(full, "shop::") && !strchr(name, '.') == !strstr(full, "[clone"));
    ck_assert(plain && strstr(plain, "shop::"));
    free(full);
    free(plain);
}
END_TEST

/* The sanitizers judge the reads. */
START_TEST(a_damaged_name_has_no_outline_or_a_shorter_one)
{
    unsigned seed = _i;
    for (int round = 0; round < 2000; round++) {
        char *name = format_text("%s", new_names[_i].mangled);
        size_t bytes = strlen(name);
        for (int changes = rand_r(&seed) % 4; changes > 0; changes--)
            name[2 + rand_r(&seed) % (bytes - 2)] = new_names[_i].mangled[rand_r(&seed) % bytes];
        name = reallocate(name, 1 + (bytes -= rand_r(&seed) % 2 * (rand_r(&seed) % bytes)), 1);
        name[bytes] = '\0';
        char *outline = outline_of(name, false);
        ck_assert_msg(!outline || strlen(outline) <= bytes + 1, "%s", name);
        free(outline);
        free(name);
    }
}
END_TEST

START_TEST(other_names_are_left_alone)
{
    const char *const others[] = { "",         "_",     "i",    "malloc",  "_Z",       "_Zfoo",
                                   "_DYNAMIC", "_Rand", "_D9x", "_Z3fooX", "_ZN3fooIi" };
    for (size_t i = 0; i < LENGTH_OF(others); i++)
        assert_text(demangle_full(others[i]), NULL);
}
END_TEST

static char *repeated(const char *before, const char *part, int times, const char *after)
{
    char *text;
    size_t size;
    FILE *stream = open_memstream(&text, &size);
    fputs(before, stream);
    while (times-- > 0)
        fputs(part, stream);
    fputs(after, stream);
    fclose(stream);
    return text;
}

START_TEST(long_names_demangle_up_to_the_limit)
{
    char *name = repeated("_ZN", "10abcdefghij", 200, "1fEv");
    char *expected = repeated("", "abcdefghij::", 200, "f()");
    assert_text(demangle_full(name), expected);
    free(expected);
    free(name);
    name = repeated("_Z1f", "i", 1 << 20, "");
    assert_text(demangle_full(name), "f");
    free(name);
    /* Each pair of a template and a reference takes room on libiberty's stack. */
    char *templates = repeated("_Z1fIiEv", "1aIiE", 1600, "");
    name = repeated(templates, "RT_", 2600, "");
    char *text = demangle_full(name);
    ck_assert(text && strstr(text, "f<int>"));
    free(text);
    free(name);
    free(templates);
}
END_TEST

START_TEST(deep_nesting_is_refused)
{
    const char *const shapes[][3] = { { "_Z1f", "P", "i" },
                                      { "_Z1f", "F", "i" },
                                      { "_RINvC1a1f", "S", "lE" },
                                      { "_D1fF", "P", "iZv" },
                                      { "__1cBf6F", "p", "i_v_" } };
    char *name = repeated(shapes[_i][0], shapes[_i][1], 16000, shapes[_i][2]);
    char *text = demangle_full(name);
    ck_assert(!text || strlen(text) > 16000);
    free(text);
    free(name);
}
END_TEST

/* Each level names the one before it twice. */
static char *cxx_bomb(const char *before)
{
    const char *digits = "0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZ";
    char *type = format_text("S_IiiE");
    for (int level = 0; level < 36; level++) {
        char *outer = format_text("S_I%sS%c_E", type, digits[level]);
        free(type);
        type = outer;
    }
    char *name = format_text("_Z1f1a%s%s", before, type);
    free(type);
    return name;
}

/* D's demangler cannot free its memory when it is stopped. */
const char *__lsan_default_suppressions(void) /* NOLINT: LeakSanitizer's name */
{
    return "leak:xrealloc\nleak:xmalloc";
}

static char *d_bomb(void)
{
    char *name = format_text("_D1fFHii");
    for (int level = 0; level < 60; level++) {
        char *longer = format_text("%s%s", name, level ? "HQgQi" : "HQeQg");
        free(name);
        name = longer;
    }
    char *whole = format_text("%sZv", name);
    free(name);
    return whole;
}

START_TEST(a_bomb_is_refused_and_harms_no_other_name)
{
    /* The second prints nothing while it searches for a pack to expand. */
    char *bombs[] = { cxx_bomb(""), cxx_bomb("Dp"), d_bomb() };
    for (size_t i = 0; i < LENGTH_OF(bombs); i++) {
        assert_text(demangle_full(bombs[i]), bombs[i][1] == 'Z' ? "f" : NULL);
        free(bombs[i]);
        assert_text(demangle_full("_Z1f1aS_IS_IiiES0_E"), "f(a, a<a<int, int>, a<int, int> >)");
        assert_text(demangle_full("_D1fFHiiHQeQgZv"), "f(int[int], int[int][int[int]])");
    }
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, each_language_has_three_forms, 0, LENGTH_OF(names));
    tcase_add_loop_test(tests, new_cxx_keeps_its_qualified_name, 0, LENGTH_OF(new_names));
    tcase_add_loop_test(tests, a_damaged_name_has_no_outline_or_a_shorter_one, 0,
                        LENGTH_OF(new_names));
    tcase_add_test(tests, other_names_are_left_alone);
    tcase_add_test(tests, long_names_demangle_up_to_the_limit);
    tcase_add_loop_test(tests, deep_nesting_is_refused, 0, 5);
    tcase_add_test(tests, a_bomb_is_refused_and_harms_no_other_name);
}
