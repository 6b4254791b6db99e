/* The gate's verdicts on calls, bytes and memory. */
#include "gate_fixture.h"

static const struct {
    uint64_t before[2], after[2];
    enum outcome outcome;
} counts[] = {
    { { 1000, 1000 }, { 1000, 1000 }, OUTCOME_OK },
    { { 1000, 1000 }, { 1050, 1050 }, OUTCOME_TOLERATED },
    { { 1000, 1000 }, { 1051, 1051 }, OUTCOME_REGRESSION },
    { { 10, 10 }, { 19, 19 }, OUTCOME_TOLERATED },
    { { 10, 10 }, { 20, 20 }, OUTCOME_REGRESSION },
    { { 1000, 1200 }, { 1250, 1400 }, OUTCOME_TOLERATED },
    { { 1000, 1200 }, { 1300, 9000 }, OUTCOME_REGRESSION },
    { { 1000, 1000 }, { 500, 500 }, OUTCOME_IMPROVED },
    { { 0, 0 }, { 9, 9 }, OUTCOME_NEW },
    { { 0, 0 }, { 10, 10 }, OUTCOME_REGRESSION },
    { { 500, 500 }, { 0, 0 }, OUTCOME_VANISHED },
};

START_TEST(calls_regress_beyond_the_limits_and_the_spread)
{
    for (size_t side = 0; side < 2; side++) {
        struct profile *profile = side ? after : before;
        for (size_t run = 0; run < 2; run++) {
            begin_run(profile, MS);
            CALLS(profile, "puts", .count = 1);
            CALLS(profile, "malloc",
                  .count = side ? counts[_i].after[run] : counts[_i].before[run]);
        }
    }
    ck_assert_int_eq(judged(),
                     counts[_i].outcome == OUTCOME_REGRESSION ? RESULT_FAIL : RESULT_PASS);
    ck_assert_int_eq(found(CHECK_CALLS, "malloc")->outcome, counts[_i].outcome);
    ck_assert_int_eq(verdict.results[CHECK_TIME], RESULT_INCONCLUSIVE);
}

static const char *const rebuilds[][4] = {
    { "f", "libfoo.so.1.2", "f", "libfoo.so.1.3" },
    { "f", "libfoo-1.2.so", "f", "libfoo-1.3.so" },
    { "f", "libpthread.so.0", "f", "libc.so.6" },
    { "f.isra.0", "old", "f.constprop.2", "new" },
    { "_Z1fi.llvm.123", "job", "_Z1fi", "job" },
    { "_ZN3std2io5flush17h0123456789abcdefE", "libstd-0123456789abcdef.so",
      "_ZN3std2io5flush17hfedcba9876543210E", "libstd-fedcba9876543210.so" },
    { "snprintf", "libc.so.6", "__snprintf_chk", "libc.so.6" },
    { "_ZZ3runvENKUliE_clEi", "job", "_ZZ3runvENKUliE0_clEi", "job" },
};

START_TEST(functions_match_across_rebuilds)
{
    for (size_t side = 0; side < 2; side++) {
        struct profile *profile = side ? after : before;
        begin_run(profile, MS);
        CALLS(profile, rebuilds[_i][2 * side], rebuilds[_i][2 * side + 1], .count = 100);
    }
    ck_assert_int_eq(judged(), RESULT_PASS);
    ck_assert_uint_eq(verdict_count(&verdict, CHECK_CALLS, OUTCOME_OK), 1);
}

START_TEST(namesakes_in_other_libraries_stay_apart)
{
    begin_run(before, MS);
    CALLS(before, "step", "libbig-1.0.so", .count = 100000);
    CALLS(before, "step", "libsmall-1.0.so", .count = 100);
    begin_run(after, MS);
    CALLS(after, "step", "libsmall-1.1.so", .count = 200, .self_ns = 1);
    CALLS(after, "step", "libbig-1.1.so", .count = 100000);
    ck_assert_int_eq(judged(), RESULT_FAIL);
    ck_assert_uint_eq(verdict_count(&verdict, CHECK_CALLS, OUTCOME_OK), 1);
    ck_assert_double_eq(found(CHECK_CALLS, "step")->change.before, 100);
}

START_TEST(the_caller_that_grew_is_blamed)
{
    begin_run(before, MS);
    CALLS(before, "malloc", .caller = "job+0x1000", .count = 5000);
    CALLS(before, "malloc", .caller = "parse", .count = 3000, .line = 10);
    begin_run(after, MS);
    CALLS(after, "malloc", .caller = "job+0x1040", .count = 5000);
    CALLS(after, "malloc", .caller = "parse", .count = 3000, .line = 12);
    CALLS(after, "malloc", .caller = "parse", .count = 1000, .line = 15);
    ck_assert_int_eq(judged(), RESULT_FAIL);
    ck_assert_str_eq(found(CHECK_CALLS, "malloc")->caller.name, "parse");
    ck_assert_uint_eq(found(CHECK_CALLS, "malloc")->caller.line, 15);
}

static const struct {
    const char *name;
    uint32_t flags;
    uint64_t count;
    enum result result;
} replacements[] = {
    { "scan_text", REC_FUNCTION_PLANNED, 1000, RESULT_PASS },
    { "scan_text", REC_FUNCTION_PLANNED, 2000, RESULT_FAIL },
    { "strcoll", 0, 1000, RESULT_FAIL },
};

START_TEST(only_rebuilt_functions_are_taken_to_be_renamed)
{
    begin_run(before, MS);
    CALLS(before, "scan", .count = 1000, .flags = replacements[_i].flags);
    begin_run(after, MS);
    CALLS(after, replacements[_i].name, .count = replacements[_i].count,
          .flags = replacements[_i].flags);
    ck_assert_int_eq(judged(), replacements[_i].result);
}

START_TEST(fewer_but_larger_allocations_fail)
{
    begin_run(before, MS);
    CALLS(before, "realloc", .count = 1000, .bytes = 1000000);
    begin_run(after, MS);
    CALLS(after, "realloc", .count = 500, .bytes = 1290000);
    rules.limits.bytes = _i ? 30 : 10;
    ck_assert_int_eq(judged(), _i ? RESULT_PASS : RESULT_FAIL);
    ck_assert_double_eq_tol(finding_change_percent(&verdict.whole_run.items[2]), 29, 0.01);
}

START_TEST(bytes_that_pass_through_new_and_malloc_count_once)
{
    begin_run(before, MS);
    CALLS(before, "malloc", .count = 1, .bytes = 1000000);
    begin_run(after, MS);
    CALLS(after, "_Znwm", .count = 1, .bytes = 1000000);
    CALLS(after, "malloc", .count = 1, .bytes = 1000000, .is_nested = true);
    ck_assert_int_eq(judged(), RESULT_PASS);
}

START_TEST(peak_memory_fails_only_with_a_limit)
{
    add_timed_run(before, 20, 10);
    add_timed_run(after, 20, 10);
    before->processes.items[0].peak_bytes = 100 << 20;
    after->processes.items[0].peak_bytes = 129 << 20;
    rules.limits.memory = (double[]){ INFINITY, 30, 20 }[_i];
    ck_assert_int_eq(judged(), _i == 2 ? RESULT_FAIL : RESULT_PASS);
}

void add_tests(TCase *tests)
{
    tcase_add_checked_fixture(tests, set_up, tear_down);
    tcase_add_loop_test(tests, calls_regress_beyond_the_limits_and_the_spread, 0,
                        LENGTH_OF(counts));
    tcase_add_loop_test(tests, functions_match_across_rebuilds, 0, LENGTH_OF(rebuilds));
    tcase_add_test(tests, namesakes_in_other_libraries_stay_apart);
    tcase_add_test(tests, the_caller_that_grew_is_blamed);
    tcase_add_loop_test(tests, only_rebuilt_functions_are_taken_to_be_renamed, 0,
                        LENGTH_OF(replacements));
    tcase_add_loop_test(tests, fewer_but_larger_allocations_fail, 0, 2);
    tcase_add_test(tests, bytes_that_pass_through_new_and_malloc_count_once);
    tcase_add_loop_test(tests, peak_memory_fails_only_with_a_limit, 0, 3);
}
