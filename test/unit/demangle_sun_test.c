#include "base/memory.h"
#include "base/string_pool.h"
#include "demangle/demangle.h"
#include "demangle/demangle_sun.h"
#include "unit.h"

#include <stdio.h>

static void assert_demangles(const char *name, const char *expected)
{
    char *text = demangle_full(name);
    ck_assert_msg(text && expected ? strcmp(text, expected) == 0 : text == expected,
                  "%s gave %s, not %s", name, text, expected);
    free(text);
}

static const char *const names[][2] = {
    { "__1cRvtkNeighborPointsPInsertNextPoint6Mpki_i_",
      "int vtkNeighborPoints::InsertNextPoint(const int*)" },
    { "__1c2N6FI_pv_", "void* operator new[](unsigned)" },
    { "__1c2K6Fpv_v_", "void operator delete[](void*)" },
    { "__1cCN1CC2Dfoo6Mpn0ACC1__i_", "int N1::C2::foo(N1::C1*)" },
    { "__1cDgeoFcount_", "geo::count" },
    { "__1cFShape2t5B6Mrk0_v_", "Shape::Shape(const Shape&)" },
    { "__1cDBox4Ci_2T6M_v_", "Box<int>::~Box()" },
    { "__1cFShape2e6kMrk0_b_", "bool Shape::operator==(const Shape&) const" },
    { "__1cDlog6FpkcE_v_", "void log(const char*, ...)" },
    { "__1cEswap6Fkpoi1_v_", "void swap(volatile int* const, volatile int*)" },
    { "__1cFQdDueueDpop6M_v_", "void Queue::pop()" },
    { "__1cbAabcdefghijklmnopqrstuvwxyz6F_X_", "unsigned long long abcdefghijklmnopqrstuvwxyz()" },
    { "__1cEhook6FpFpv_i0_2_", "int (*hook(int (*)(void*), void*))(void*)" },
    { "__1cBf6Fppppppppppc89A_v_", "void f(char**********, char*********, char**********)" },
    /* A class among template arguments takes no number among the types, but its namespace does. */
    { "__1cBf6FnDBox4nDgeoFShape___1_v_", "void f(Box<geo::Shape>, Box<geo::Shape>)" },
    { "__1cBf6FnDBox4nDgeoFShape___n0B_n0AEEdge__v_",
      "void f(Box<geo::Shape>, geo::Shape, geo::Edge)" },
    { "__1cDgeo2l6Frn0ADOut4Ccn0AEKind4Cc____i_2_",
      "geo::Out<char, geo::Kind<char> >& geo::operator<<(geo::Out<char, geo::Kind<char> >&, int)" },
    { "__1cFtwice4Cd_6FrkTA_0_", "__type_0 twice<double>(const __type_0&)" },
    { "__1c", NULL },
    { "__1cBf6F0_v_", NULL },
    { "__1cBf6Fn0A__v_", NULL },
    { "__1c2t6M_v_", NULL },
    { "__1cBf2Z6M_v_", NULL },
    { "__1cBf6F_v_x", NULL },
    { "__1cBQbB_", NULL },
    { "__1czzzzzzzzzzzzzzzzzzzzZf_", NULL },
};

START_TEST(known_forms_demangle_and_others_do_not)
{
    assert_demangles(names[_i][0], names[_i][1]);
}
END_TEST

START_TEST(no_cut_name_is_taken_for_a_whole_one)
{
    const char *name = names[_i][0];
    for (size_t length = 0; names[_i][1] && length < strlen(name); length++) {
        char *cut = memcpy(allocate(length, 1), name, length);
        char *text = demangle_sun(cut, length, true);
        ck_assert_msg(!text, "%.*s gave %s", (int)length, name, text);
        free(cut);
    }
}
END_TEST

/* Makes random declarations, and mangles them as the compiler would. */
struct mangler {
    unsigned seed;
    struct string_pool texts;
    ARRAY(const char *) types;
};

struct spelling {
    const char *mangled, *readable;
};

#define TEXT(mangler, ...) string_pool_take(&(mangler)->texts, format_text(__VA_ARGS__))

static struct spelling random_type(struct mangler *mangler, int depth)
{
    static const struct spelling builtins[] = {
        { "i", "int" }, { "C", "unsigned char" }, { "d", "double" }, { "x", "long long" }
    };
    int choice = rand_r(&mangler->seed) % 8;
    if (choice == 7 && mangler->types.count) {
        size_t index = rand_r(&mangler->seed) % mangler->types.count;
        const char *code =
            index < 9 ? TEXT(mangler, "%zu", index) : TEXT(mangler, "9%c", (int)('A' + index - 9));
        return (struct spelling){ code, mangler->types.items[index] };
    }
    if (depth == 0 || choice < 2)
        return builtins[rand_r(&mangler->seed) % LENGTH_OF(builtins)];
    struct spelling inner = random_type(mangler, depth - 1), type;
    if (choice < 5) {
        type.mangled = TEXT(mangler, "p%s", inner.mangled);
        type.readable = TEXT(mangler, "%s*", inner.readable);
    } else {
        bool nested = inner.readable[strlen(inner.readable) - 1] == '>';
        type.mangled = TEXT(mangler, "nDBox4C%s__", inner.mangled);
        type.readable = TEXT(mangler, "Box<%s%s>", inner.readable, nested ? " " : "");
    }
    ARRAY_PUSH(mangler->types, type.readable);
    return type;
}

START_TEST(random_declarations_come_back)
{
    for (unsigned seed = 0; seed < 1000; seed++) {
        struct mangler mangler = { .seed = seed };
        ARRAY_PUSH(mangler.types, "Shape");
        struct spelling list = { "", "" };
        for (unsigned i = 0; i < seed % 7; i++) {
            struct spelling type = random_type(&mangler, 4);
            list.mangled = TEXT(&mangler, "%s%s", list.mangled, type.mangled);
            list.readable = TEXT(&mangler, "%s%s%s", list.readable, i ? ", " : "", type.readable);
        }
        struct spelling result = random_type(&mangler, 4);
        assert_demangles(TEXT(&mangler, "__1cFShapeBf6M%s_%s_", list.mangled, result.mangled),
                         TEXT(&mangler, "%s Shape::f(%s)", result.readable, list.readable));
        ARRAY_FREE(mangler.types);
        string_pool_free(&mangler.texts);
    }
}
END_TEST

START_TEST(a_bomb_is_refused)
{
    char name[1024] = "__1cBf6FpiF00_0F11_1F22_2F33_3F44_4F55_5F66_6F77_7F88_8",
         *end = strchr(name, 0);
    for (int letter = 'A'; letter <= 'Z'; letter++)
        end += sprintf(end, "F9%c9%c_9%c", letter, letter, letter);
    sprintf(end, "_v_");
    assert_demangles(name, NULL);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, known_forms_demangle_and_others_do_not, 0, LENGTH_OF(names));
    tcase_add_loop_test(tests, no_cut_name_is_taken_for_a_whole_one, 0, LENGTH_OF(names));
    tcase_add_test(tests, random_declarations_come_back);
    tcase_add_test(tests, a_bomb_is_refused);
}
