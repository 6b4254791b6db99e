/* What the gate cannot judge, and how it says so. */
#include "gate_fixture.h"

START_TEST(a_baseline_of_version_1_judges_the_calls_that_it_saw)
{
    begin_run(before, MS);
    before->processes.items[0].version = 1;
    CALLS(before, "malloc", .count = 100);
    begin_run(after, MS);
    CALLS(after, "malloc", .count = _i ? 200 : 100, .flags = REC_FUNCTION_AT_ENTRY);
    CALLS(after, "malloc", .count = 9000, .line = 1, .route = ROUTE_INDIRECT);
    ck_assert_int_eq(judged(), _i ? RESULT_FAIL : RESULT_PASS);
    ck_assert_int_eq(verdict.results[CHECK_CALLS], _i ? RESULT_FAIL : RESULT_INCONCLUSIVE);
    ck_assert_ptr_nonnull(strstr(verdict.caveats.items[0], "calls of malloc. Record it again"));
}

START_TEST(a_count_that_may_be_short_is_never_ok)
{
    for (int side = 0; side < 2; side++) {
        struct profile *profile = side ? after : before;
        begin_run(profile, MS);
        CALLS(profile, "puts", .count = 1);
        CALLS(profile, "write", .count = side && _i == 2 ? 0 : 100);
    }
    add_gap(after, "write");
    if (!_i)
        add_gap(before, "write");
    if (_i == 3)
        before->processes.items[0].engine = after->processes.items[0].engine = REC_ENGINE_PLT;
    ck_assert_int_eq(judged(), _i == 3 ? RESULT_PASS : RESULT_REFUSED);
    ck_assert_int_eq(found(CHECK_CALLS, "write")->outcome, OUTCOME_INCONCLUSIVE);
}

/* Bit 0: the baseline lost a child. Bit 1: the profile did. Case 0 is a budget's. */
START_TEST(a_lost_child_gives_no_verdict)
{
    struct note child = { REC_NOTE_LAUNCHED, NO_INDEX, "/bin/static", "", "" };
    add_timed_run(after, 20, 10);
    if (_i)
        add_timed_run(before, 20, 10);
    else
        set_budget("symbol,max_calls\nwork,5\n");
    if (_i & 1)
        profile_add_note(before, &child);
    if (_i != 1)
        profile_add_note(after, &child);
    ck_assert_int_eq(judged(), RESULT_REFUSED);
    ck_assert_ptr_nonnull(strstr(verdict.refusals.items[0], "static"));
}

START_TEST(unlike_or_damaged_profiles_are_refused)
{
    static const char *const words[] = { "version", "include", "engine", "lost",
                                         "failed",  "empty",   "repeats" };
    for (size_t run = 0; run < 2; run++) {
        add_timed_run(before, 20, 10);
        add_timed_run(after, 20, 10);
    }
    size_t fault = (size_t)_i / 2;
    struct profile *spoiled = _i % 2 ? after : before;
    struct process *process = &spoiled->processes.items[1];
    after->processes.items[1].version = fault == 0 ? 1 : 2;
    process->include = fault == 1 ? "work" : "";
    process->engine = fault == 2 ? REC_ENGINE_PLT : REC_ENGINE_STUBS;
    process->lost_calls = fault == 3;
    spoiled->runs.items[1].exit_status = fault == 4;
    if (fault == 5)
        begin_run(spoiled, MS);
    spoiled->runs.items[1].input_count += fault == 6;
    ck_assert_int_eq(judged(), RESULT_REFUSED);
    ck_assert_ptr_nonnull(strstr(verdict.refusals.items[0], words[fault]));
}

START_TEST(the_order_of_a_filter_does_not_matter)
{
    add_timed_run(before, 20, 10);
    add_timed_run(after, 20, 10);
    before->processes.items[0].include = "work,nested,trifle";
    after->processes.items[0].include = "trifle,work,nested";
    ck_assert_int_eq(judged(), RESULT_PASS);
}

void add_tests(TCase *tests)
{
    tcase_add_checked_fixture(tests, set_up, tear_down);
    tcase_add_loop_test(tests, a_baseline_of_version_1_judges_the_calls_that_it_saw, 0, 2);
    tcase_add_loop_test(tests, a_count_that_may_be_short_is_never_ok, 0, 4);
    tcase_add_loop_test(tests, a_lost_child_gives_no_verdict, 0, 4);
    tcase_add_loop_test(tests, unlike_or_damaged_profiles_are_refused, 0, 14);
    tcase_add_test(tests, the_order_of_a_filter_does_not_matter);
}
