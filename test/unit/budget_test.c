/* Profiles against budgets. */
#include "gate_fixture.h"

START_TEST(a_small_namesake_does_not_hide_behind_a_large_one)
{
    for (int side = 0; side < 2; side++) {
        struct profile *profile = side ? after : before;
        begin_run(profile, MS);
        CALLS(profile, side ? "step.1" : "step.0", "job", .count = 100000);
        CALLS(profile, side ? "step.0" : "step.1", "job", .count = side ? 200 : 100);
    }
    set_budget("symbol,max_calls\nstep,100000\n");
    ck_assert_int_eq(judged(), RESULT_FAIL);
    ck_assert_uint_eq(verdict_count(&verdict, CHECK_CALLS, OUTCOME_REGRESSION), 1);
    ck_assert_double_eq(found(CHECK_CALLS, "step.0")->change.before, 100);
    ck_assert_uint_eq(verdict_count(&verdict, CHECK_BUDGET, OUTCOME_WITHIN_BUDGET), 2);
}

static const struct {
    struct calls first, second;
    double calls;
} pieces[] = {
    { { "f", .count = 100 }, { "f.part.0", .count = 60 }, 100 },
    { { "g", .count = 1 }, { "f.part.0", .count = 60 }, 60 },
    { { "f", .count = 100 }, { "f._omp_fn.0", .count = 800 }, 100 },
    { { "f", .count = 100 }, { "f.constprop.0", .count = 60 }, 160 },
    { { "__read_chk", .count = 100 }, { "read", .count = 100, .is_nested = true }, 100 },
    { { "__read_chk", .count = 100 }, { "read", .count = 100 }, 200 },
};

START_TEST(each_call_of_a_function_counts_once)
{
    begin_run(after, MS);
    add_calls(after, pieces[_i].first);
    add_calls(after, pieces[_i].second);
    set_budget("symbol,max_calls\n\"f,read\",0\n");
    ck_assert_int_eq(judged(), RESULT_FAIL);
    ck_assert_double_eq(verdict.findings.items[0].change.after, pieces[_i].calls);
}

START_TEST(only_a_budget_counts_the_allocators_own_requests)
{
    for (int side = 0; side < 2; side++) {
        struct profile *profile = side ? after : before;
        begin_run(profile, MS);
        CALLS(profile, "malloc", .count = 1000);
        CALLS(profile, "mprotect", .count = side ? 300 : 100, .is_nested = true);
    }
    set_budget("symbol,max_calls\nmprotect,200\n");
    judged();
    ck_assert_int_eq(verdict.results[CHECK_CALLS], RESULT_PASS);
    ck_assert_int_eq(verdict.results[CHECK_BUDGET], RESULT_FAIL);
}

START_TEST(a_budget_cannot_tell_with_a_short_count_unless_it_is_broken)
{
    begin_run(after, MS);
    CALLS(after, "puts", .count = 1);
    CALLS(after, "write", .count = 10ULL * _i);
    add_gap(after, "write");
    set_budget("symbol,max_calls\nwrite,10\n");
    ck_assert_int_eq(judged(), _i == 2 ? RESULT_FAIL : RESULT_REFUSED);
}

START_TEST(a_budget_takes_the_worst_counts_and_the_median_time)
{
    static const uint64_t calls[] = { 5, 11, 5 }, self_ms[] = { 1, 50, 2 };
    for (size_t run = 0; run < LENGTH_OF(calls); run++) {
        begin_run(after, MS);
        CALLS(after, "malloc", .count = calls[run], .self_ns = self_ms[run] * MS,
              .bytes = 8 * calls[run]);
        CALLS(after, "free", .count = 1);
    }
    set_budget("symbol,max_calls,max_self_ns,max_bytes\nmalloc,10,3 ms,\n:memory,,,80\n");
    ck_assert_int_eq(judged(), RESULT_FAIL);
    ck_assert_uint_eq(verdict.findings.count, 3);
    ck_assert_double_eq(verdict.findings.items[0].change.after, 11);
    ck_assert_double_eq(verdict.findings.items[1].change.after, 88);
    ck_assert_double_eq(verdict.findings.items[2].change.after, 2 * MS);
    ck_assert_uint_eq(verdict_count(&verdict, CHECK_BUDGET, OUTCOME_OVER_BUDGET), 2);
}

START_TEST(a_limit_on_processor_time_leaves_waiting_out)
{
    begin_run(after, MS);
    CALLS(after, "read", .count = 1, .self_ns = 50ULL * MS);
    after->contexts.items[0].figures.wait_ns = 47ULL * MS;
    after->contexts.items[0].figures.flags |= FIGURES_SPLIT;
    set_budget(_i ? "symbol,max_cpu_ns\nread,2 ms\n" : "symbol,max_cpu_ns\nread,3 ms\n");
    ck_assert_int_eq(judged(), _i ? RESULT_FAIL : RESULT_PASS);
    ck_assert_double_eq(found(CHECK_BUDGET, "read")->change.after, 3 * MS);
}

void add_tests(TCase *tests)
{
    tcase_add_checked_fixture(tests, set_up, tear_down);
    tcase_add_test(tests, a_small_namesake_does_not_hide_behind_a_large_one);
    tcase_add_loop_test(tests, each_call_of_a_function_counts_once, 0, LENGTH_OF(pieces));
    tcase_add_test(tests, only_a_budget_counts_the_allocators_own_requests);
    tcase_add_loop_test(tests, a_budget_cannot_tell_with_a_short_count_unless_it_is_broken, 0, 3);
    tcase_add_test(tests, a_budget_takes_the_worst_counts_and_the_median_time);
    tcase_add_loop_test(tests, a_limit_on_processor_time_leaves_waiting_out, 0, 2);
}
