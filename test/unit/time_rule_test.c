/* The gate's verdicts on time, and on work that only moved. */
#include "gate_fixture.h"

/* In ms: the program's own code and `work`, which take 20 and 10 in the baseline. */
static const struct {
    size_t runs;
    double own, work;
    enum outcome outcome;
    enum result result;
} times[] = {
    { 5, 20, 14, OUTCOME_REGRESSION, RESULT_FAIL },
    { 4, 20, 50, OUTCOME_INCONCLUSIVE, RESULT_INCONCLUSIVE },
    { 5, 20, 11.2, OUTCOME_MOVED, RESULT_PASS },
    { 5, 21.8, 10.9, OUTCOME_OK, RESULT_PASS },
    { 5, 20, 8, OUTCOME_IMPROVED, RESULT_PASS },
    { 5, 10, 20, OUTCOME_MOVED, RESULT_PASS },
    { 5, 40, 10, OUTCOME_OK, RESULT_FAIL },
};

START_TEST(time_fails_only_if_the_run_is_slower)
{
    size_t row = (size_t)_i / 2;
    rules.design = _i % 2 ? DESIGN_PAIRS : DESIGN_BATCHES;
    for (size_t run = 0; run < times[row].runs; run++) {
        add_timed_run(before, 20, 10);
        add_timed_run(after, times[row].own, times[row].work);
    }
    judged();
    ck_assert_int_eq(found(CHECK_TIME, "work")->outcome, times[row].outcome);
    ck_assert_int_eq(found(CHECK_TIME, "trifle")->outcome, OUTCOME_OK);
    ck_assert_int_eq(verdict.results[CHECK_TIME], times[row].result);
}

START_TEST(a_function_that_grew_halves_the_limit)
{
    rules.design = _i ? DESIGN_PAIRS : DESIGN_BATCHES;
    for (size_t run = 0; run < 10; run++) {
        add_timed_run(before, 20, 10);
        add_timed_run(after, 20, 12);
    }
    ck_assert_int_eq(judged(), RESULT_FAIL);
}

START_TEST(only_pairs_fail_a_run_whose_interval_is_only_above_zero)
{
    rules.design = _i ? DESIGN_PAIRS : DESIGN_BATCHES;
    for (int run = 0; run < 10; run++) {
        add_timed_run(before, run ? 22 : 20, 10);
        add_timed_run(after, run < 4 ? 23.5 : 26, 10);
    }
    judged();
    ck_assert_int_eq(verdict.results[CHECK_TIME], _i ? RESULT_FAIL : RESULT_INCONCLUSIVE);
}

START_TEST(a_function_confirms_a_slowdown_that_noise_hides_in_the_run)
{
    rules.design = DESIGN_PAIRS;
    for (int run = 0; run < 10; run++) {
        add_timed_run(before, 20, 10);
        add_timed_run(after, (run < 3 ? 10 : 20) + (_i ? 0 : 4), _i ? 14 : 10);
    }
    judged();
    ck_assert_int_eq(verdict.results[CHECK_TIME], _i ? RESULT_FAIL : RESULT_INCONCLUSIVE);
    ck_assert(verdict.needs_more_runs);
}

START_TEST(a_slower_run_does_not_pass_for_lack_of_time)
{
    rules.design = DESIGN_ADDED_PAIRS;
    add_timed_run(before, 20, 10);
    add_timed_run(after, 20, _i ? 200 : 10);
    ck_assert_int_eq(judged(), _i ? RESULT_REFUSED : RESULT_PASS);
}

START_TEST(the_profilers_cost_is_no_slowdown)
{
    for (size_t run = 0; run < 5; run++) {
        add_timed_run(before, 20, 10);
        add_timed_run(after, 20, 10);
        CALLS(after, "work", .count = _i ? 5 : 0);
        after->threads.items[run].overhead_ns = after->processes.items[run].setup_ns = 10ULL * MS;
        after->runs.items[run].elapsed_ns += 20ULL * MS;
        after->processes.items[run].cpu_ns += 20ULL * MS;
    }
    after->threads.items[2].overhead_ns *= 9; /* as if preempted */
    ck_assert_int_eq(judged(), RESULT_PASS);
    ck_assert_uint_eq(verdict.whole_run.count, 2);
    ARRAY_EACH (finding, verdict.whole_run)
        ck_assert_double_eq_tol(finding_change_percent(finding), 0, 1);
    ck_assert_ptr_nonnull(strstr(verdict.summaries[CHECK_TIME], "rule out a slowdown over 0.7%"));
}

/* The baseline has 1000 calls of malloc and of fputs, and 20 ms of its own code. */
static const struct {
    const char *added, *dropped;
    size_t runs;
    double own_ms;
    enum rec_mode mode;
    enum outcome outcome;
} additions[] = {
    { "memchr", "", 5, 15, REC_MODE_SAMPLE, OUTCOME_MOVED },
    { "memchr", "", 5, 22, REC_MODE_SAMPLE, OUTCOME_REGRESSION },
    { "memchr", "", 1, 15, REC_MODE_SAMPLE, OUTCOME_REGRESSION },
    { "memchr", "", 5, 15, REC_MODE_COUNT, OUTCOME_REGRESSION },
    { "calloc", "", 5, 15, REC_MODE_SAMPLE, OUTCOME_REGRESSION },
    { "calloc", "malloc", 5, 20, REC_MODE_SAMPLE, OUTCOME_MOVED },
    { "fwrite", "fputs", 5, 20, REC_MODE_SAMPLE, OUTCOME_MOVED },
    { "write", "fputs", 5, 15, REC_MODE_SAMPLE, OUTCOME_REGRESSION },
    { "pthread_mutex_lock", "", 5, 15, REC_MODE_SAMPLE, OUTCOME_REGRESSION },
    { "posix_spawn", "", 5, 15, REC_MODE_SAMPLE, OUTCOME_REGRESSION },
};

START_TEST(only_work_that_moved_is_excused)
{
    static const char *const usual[] = { "malloc", "fputs" };
    for (size_t run = 0; run < additions[_i].runs; run++) {
        begin_run(before, 20ULL * MS + run);
        begin_run(after, additions[_i].own_ms * MS + (double)run);
        before->processes.items[run].mode = after->processes.items[run].mode = additions[_i].mode;
        for (size_t i = 0; i < LENGTH_OF(usual); i++) {
            CALLS(before, usual[i], .count = 1000);
            CALLS(after, usual[i], .count = strcmp(usual[i], additions[_i].dropped) ? 1000 : 0);
        }
        CALLS(after, additions[_i].added, .count = 1000);
    }
    ck_assert_int_eq(judged(), additions[_i].outcome == OUTCOME_MOVED ? RESULT_PASS : RESULT_FAIL);
    ck_assert_int_eq(found(CHECK_CALLS, additions[_i].added)->outcome, additions[_i].outcome);
}

START_TEST(calls_compare_across_modes_and_times_do_not)
{
    for (size_t run = 0; run < 5; run++) {
        add_timed_run(before, 20, 10);
        add_timed_run(after, 20, 50);
        after->processes.items[run].mode = REC_MODE_SAMPLE;
    }
    ck_assert_int_eq(judged(), RESULT_PASS);
    ck_assert_int_eq(verdict.results[CHECK_CALLS], RESULT_PASS);
    ck_assert_int_eq(verdict.results[CHECK_TIME], RESULT_NOT_CHECKED);
}

static void add_native_pair(struct native_pairs *native, struct run now)
{
    ARRAY_PUSH(native->before, (struct run){ .cpu_ns = 30ULL * MS, .elapsed_ns = 30ULL * MS });
    ARRAY_PUSH(native->after, now);
}

/* In ms; the baseline takes 30. */
static const struct {
    uint64_t cpu, elapsed, queued;
    enum result result;
} native_times[] = {
    { 30, 30, 0, RESULT_PASS },
    { 36, 36, 0, RESULT_FAIL },
    { 30, 60, 0, RESULT_FAIL },
    { 30, 60, 30, RESULT_PASS },
};

START_TEST(native_runs_give_the_times_and_profiles_the_place)
{
    struct native_pairs native = { 0 };
    struct run now = { .cpu_ns = native_times[_i].cpu * MS,
                       .elapsed_ns = native_times[_i].elapsed * MS,
                       .queued_ns = native_times[_i].queued * MS };
    rules.design = DESIGN_ADDED_PAIRS;
    for (size_t run = 0; run < LEAST_PAIRS; run++) {
        add_timed_run(before, 20, 10);
        add_timed_run(after, 20, 90);
        before->runs.items[run].cpu_ns = before->processes.items[run].cpu_ns;
        after->runs.items[run].cpu_ns = after->processes.items[run].cpu_ns;
    }
    while (next_pair() == NEXT_NATIVE) {
        add_native_pair(&native, now);
        rules.native = &native;
    }
    bool fails = native_times[_i].result == RESULT_FAIL;
    ck_assert_uint_eq(native.after.count, LEAST_ADDED_PAIRS);
    ck_assert_int_eq(next_pair(), fails ? NEXT_PROFILED : NEXT_NONE);
    ck_assert_int_eq(judged(), native_times[_i].result);
    ck_assert_int_eq(found(CHECK_TIME, "work")->outcome,
                     fails ? OUTCOME_REGRESSION : OUTCOME_MOVED);
    ARRAY_FREE(native.before);
    ARRAY_FREE(native.after);
}

START_TEST(a_process_that_nobody_waits_for_needs_the_profiler_to_time_it)
{
    rules.design = DESIGN_ADDED_PAIRS;
    for (size_t run = 0; run < LEAST_PAIRS; run++) {
        add_timed_run(before, 20, 10);
        add_timed_run(after, 20, 10);
        before->runs.items[run].cpu_ns = after->runs.items[run].cpu_ns = MS;
    }
    ck_assert_int_eq(next_pair(), NEXT_PROFILED);
}

START_TEST(preemption_does_not_hide_the_call_that_computes_for_longer)
{
    rules.design = DESIGN_PAIRS;
    for (int run = 0; run < 10; run++) {
        add_timed_run(before, 20, 10);
        add_timed_run(after, 20, 16);
        struct figures *old = &before->contexts.items[2 * (size_t)run].figures;
        old->wait_ns = run % 2 ? 50ULL * MS : 0;
        old->self_ns += old->wait_ns;
        old->flags |= FIGURES_SPLIT;
        after->contexts.items[2 * (size_t)run].figures.flags |= FIGURES_SPLIT;
    }
    ck_assert_int_eq(judged(), RESULT_FAIL);
    ck_assert_int_eq(found(CHECK_TIME, "work")->outcome, OUTCOME_REGRESSION);
    ck_assert_int_eq(found(CHECK_TIME, "work")->measure, MEASURE_CPU);
}

/* `work` surely grows by 10 ms. `other` takes 10 ms before, and after it these in 4 and 6 runs. */
static const struct {
    uint64_t other_ms[2];
    double own_ms[2];
    enum outcome outcome;
} bystanders[] = {
    { { 12, 12 }, { 40, 40 }, OUTCOME_INCONCLUSIVE },
    { { 18, 18 }, { 40, 40 }, OUTCOME_REGRESSION },
    { { 5, 30 }, { 45, 20 }, OUTCOME_OK },
};

START_TEST(no_more_functions_are_blamed_than_the_slowdown_needs)
{
    rules.design = DESIGN_PAIRS;
    for (size_t run = 0; run < 10; run++) {
        add_timed_run(before, 40, 10);
        CALLS(before, "other", .count = 1, .self_ns = 10ULL * MS);
        add_timed_run(after, bystanders[_i].own_ms[run >= 4], 20);
        CALLS(after, "other", .count = 1, .self_ns = bystanders[_i].other_ms[run >= 4] * MS);
    }
    ck_assert_int_eq(judged(), RESULT_FAIL);
    ck_assert_int_eq(found(CHECK_TIME, "work")->outcome, OUTCOME_REGRESSION);
    ck_assert_int_eq(found(CHECK_TIME, "other")->outcome, bystanders[_i].outcome);
}

START_TEST(a_new_sleep_is_blamed_and_not_the_threads_that_wait_for_it)
{
    rules.design = DESIGN_PAIRS;
    for (size_t run = 0; run < 10; run++) {
        add_timed_run(before, 20, 10);
        CALLS(before, "pthread_cond_wait", .count = 2, .self_ns = 60ULL * MS);
        add_timed_run(after, 20, 14);
        CALLS(after, "usleep", .count = 1, .self_ns = 30ULL * MS);
        CALLS(after, "pthread_cond_wait", .count = 2, .self_ns = 128ULL * MS);
        before->runs.items[run].elapsed_ns = before->processes.items[run].cpu_ns = 30ULL * MS;
        after->processes.items[run].cpu_ns = 34ULL * MS;
        after->runs.items[run].elapsed_ns = 64ULL * MS;
    }
    ck_assert_int_eq(judged(), RESULT_FAIL);
    ck_assert_int_eq(found(CHECK_TIME, "usleep")->outcome, OUTCOME_REGRESSION);
    ck_assert_int_eq(found(CHECK_TIME, "pthread_cond_wait")->outcome, OUTCOME_INCONCLUSIVE);
}

START_TEST(one_more_process_fails_and_one_more_thread_does_not)
{
    add_timed_run(before, 20, 10);
    add_timed_run(after, 20, 10);
    CALLS(after, _i ? "system" : "pthread_create", .count = 1);
    ck_assert_int_eq(judged(), _i ? RESULT_FAIL : RESULT_PASS);
}

void add_tests(TCase *tests)
{
    tcase_add_checked_fixture(tests, set_up, tear_down);
    tcase_add_test(tests, preemption_does_not_hide_the_call_that_computes_for_longer);
    tcase_add_loop_test(tests, native_runs_give_the_times_and_profiles_the_place, 0,
                        LENGTH_OF(native_times));
    tcase_add_test(tests, a_process_that_nobody_waits_for_needs_the_profiler_to_time_it);
    tcase_add_loop_test(tests, time_fails_only_if_the_run_is_slower, 0, 2 * LENGTH_OF(times));
    tcase_add_loop_test(tests, a_function_that_grew_halves_the_limit, 0, 2);
    tcase_add_loop_test(tests, only_pairs_fail_a_run_whose_interval_is_only_above_zero, 0, 2);
    tcase_add_loop_test(tests, a_function_confirms_a_slowdown_that_noise_hides_in_the_run, 0, 2);
    tcase_add_loop_test(tests, a_slower_run_does_not_pass_for_lack_of_time, 0, 2);
    tcase_add_loop_test(tests, the_profilers_cost_is_no_slowdown, 0, 2);
    tcase_add_loop_test(tests, only_work_that_moved_is_excused, 0, LENGTH_OF(additions));
    tcase_add_loop_test(tests, no_more_functions_are_blamed_than_the_slowdown_needs, 0,
                        LENGTH_OF(bystanders));
    tcase_add_test(tests, a_new_sleep_is_blamed_and_not_the_threads_that_wait_for_it);
    tcase_add_loop_test(tests, one_more_process_fails_and_one_more_thread_does_not, 0, 2);
    tcase_add_test(tests, calls_compare_across_modes_and_times_do_not);
}
