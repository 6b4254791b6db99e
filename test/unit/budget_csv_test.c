#include "gate/budget_csv.h"
#include "unit.h"

#include <math.h>

static struct error *parse(struct budget *budget, const char *text)
{
    *budget = (struct budget){ 0 };
    return budget_csv_parse(budget, text, strlen(text));
}

static const char *const spellings[] = {
    "symbol,library,max_calls,max_p99_ns\nmalloc,libc*,12000,\n\"f(int, char)\",,,1500000\n",
    "\ufeffsymbol,library,max_calls,max_p99_ns\r\nmalloc,libc*,12000,\r\n\"f(int, char)\",,,1.5 ms",
    "symbol,library,max_calls,max_p99_ns\rmalloc,libc*,\"12,000\"\r\"f(int, char)\",,,1.5E+06\r",
    "sep=;\nSymbol;LIBRARY;Max Calls;Max p99 (ns)\nmalloc;libc*;12.000;\nf(int, "
    "char);;;1.500.000\n",
    "symbol;library;max_calls;max_p99_ns\nmalloc;libc*;12\u00a0000,00;\nf(int, char);;;1,5ms\n",
    "max_p99_ns\tsymbol\tmax_calls\tlibrary\n\tmalloc\t12'000\tlibc*\n15,00,000\tf(int, char)\n",
    "Symbol\nThe \"big budget, 2nd\n,,,\n\n,symbol,library,max_calls,max_p99_ns,note,\n,,,\n"
    ", malloc\u00a0, libc* ,12000,,\"two\nlines\"\n# free,,0\n,,,,,a remark\n"
    ",symbol,library,max_calls,max_p99_ns,note,\n,\"f(int, char)\",,,1500 us\n\n,,,\n",
};

static void assert_is_the_budget(struct budget *budget)
{
    ck_assert_uint_eq(budget->rows.count, 2);
    const struct budget_row *rows = budget->rows.items;
    ck_assert_str_eq(rows[0].symbol, "malloc");
    ck_assert_str_eq(rows[0].library, "libc*");
    ck_assert_double_eq(rows[0].limits[MEASURE_CALLS], 12000);
    ck_assert_double_nan(rows[0].limits[MEASURE_P99]);
    ck_assert_str_eq(rows[1].symbol, "f(int, char)");
    ck_assert_str_eq(rows[1].library, "");
    ck_assert_double_nan(rows[1].limits[MEASURE_CALLS]);
    ck_assert_double_eq(rows[1].limits[MEASURE_P99], 1500000);
    budget_free(budget);
}

START_TEST(every_spelling_reads_the_same)
{
    struct budget budget;
    ASSERT_OK(parse(&budget, spellings[_i]));
    assert_is_the_budget(&budget);
}

START_TEST(utf16_reads_the_same)
{
    char bytes[256] = { 0 };
    size_t size = 2;
    memcpy(bytes, _i ? "\xfe\xff" : "\xff\xfe", 3);
    for (const char *text = spellings[0]; *text; text++, size += 2)
        bytes[size + _i] = *text;
    struct budget budget = { 0 };
    ASSERT_OK(budget_csv_parse(&budget, bytes, size));
    assert_is_the_budget(&budget);
    ASSERT_ERROR(budget_csv_parse(&budget, bytes + 2, size - 2), "not CSV text");
    ASSERT_ERROR(budget_csv_parse(&budget, bytes, size - 1), "UTF-16 is damaged");
}

START_TEST(the_guard_against_formulas_is_undone)
{
    struct budget budget;
    ASSERT_OK(parse(&budget, "symbol,max_calls\n'=a,0\n''b,0\n'c,0\n"));
    ck_assert_str_eq(budget.rows.items[0].symbol, "=a");
    ck_assert_str_eq(budget.rows.items[1].symbol, "'b");
    ck_assert_str_eq(budget.rows.items[2].symbol, "'c");
    budget_free(&budget);
}

static const struct {
    const char *text, *words;
} faults[] = {
    { "", "empty" },
    { "function,max_calls\nf,1\n", "one must be \"symbol\"" },
    { "symbol,max_cals\nf,1\n", "unknown column \"max_cals\"" },
    { "symbol,library\nf,g\n", "no column holds a limit" },
    { "symbol,max_calls,Max Calls\nf,1,2\n", "two columns named max_calls" },
    { "symbol,max_calls\n", "no rows" },
    { "symbol,max_calls\n\n\r\nf,\n", "line 4: \"f\" has no limit" },
    { "symbol,max_calls\n,5\n", "line 2 has no symbol" },
    { "symbol,max_calls\nf,1,000\n", "line 2: no column name stands above \"000\"" },
    { "symbol,max_calls\n\"f,1\ng,2\n", "line 2: a quote" },
    { "symbol;max_calls;max_mean_ns\nf;1.000;1.5 ms\n",
      "line 2: max_calls is \"1.000\": it could mean 1 or 1000" },
    { "symbol;max_calls\nf;1.000\n", "line 2: max_calls is \"1.000\": it could mean 1 or 1000" },
    { "symbol;max_mean_ns\nf;1,500\n", "could mean 1.5 or 1500" },
    { "symbol,max_calls\nf,-1\n", "not a whole number" },
    { "symbol,max_calls\nf,1.5\n", "not a whole number" },
    { "symbol,max_calls\nf,5 ms\n", "not a whole number" },
    { "symbol,max_calls\nf,12 34\n", "not a whole number" },
    { "symbol,max_calls\nf,1e30\n", "too large" },
    { "symbol,max_p99_ns\nf,5 weeks\n", "not a time" },
    { "symbol,max_calls\n:memry,0\n", "line 2: \":memry\"" },
};

START_TEST(a_fault_is_named)
{
    struct budget budget;
    ASSERT_ERROR(parse(&budget, faults[_i].text), faults[_i].words);
    budget_free(&budget);
}

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, every_spelling_reads_the_same, 0, LENGTH_OF(spellings));
    tcase_add_loop_test(tests, utf16_reads_the_same, 0, 2);
    tcase_add_test(tests, the_guard_against_formulas_is_undone);
    tcase_add_loop_test(tests, a_fault_is_named, 0, LENGTH_OF(faults));
}
