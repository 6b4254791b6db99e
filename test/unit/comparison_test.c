#include "gate/blame.h"
#include "gate/budget_csv.h"
#include "gate/fitness.h"
#include "support/judged.h"
#include "unit.h"

enum { MS = 1000000 };

static struct profile *before, *after;
static struct verdict verdict;
static struct comparison_rules rules;

static void set_up(void)
{
    before = profile_new(DETAIL_PROGRAMS);
    after = profile_new(DETAIL_PROGRAMS);
    rules = (struct comparison_rules){ BASELINE_RECORDED, DEFAULT_MAX_CALLS_PERCENT,
                                       DEFAULT_MAX_TIME_PERCENT };
}

static void tear_down(void)
{
    verdict_free(&verdict);
    profile_free(before);
    profile_free(after);
}

static void begin_run(struct profile *profile, uint64_t own_ns)
{
    struct process process = { .run = profile->runs.count, .count = 1, .program = "job" };
    process.include = process.exclude = process.from = process.planned = "";
    profile_add_run(profile, process.run, &(struct run){ .program = "job", .input_count = 1 });
    struct thread thread = { .process = profile_add_process(profile, &process),
                             .count = 1,
                             .active_ns = own_ns };
    profile_add_thread(profile, &thread);
}

struct calls {
    const char *name, *library, *caller;
    uint64_t count, self_ns, nested_ns;
    uint32_t line;
};

#define CALLS(profile, ...) add_calls(profile, (struct calls){ .name = __VA_ARGS__ })

static void add_calls(struct profile *profile, struct calls calls)
{
    const char *caller = calls.caller ? calls.caller : "main";
    uint32_t object = profile_add_object(profile, calls.library ? calls.library : "libc.so.6", "");
    struct site site = {
        .function = profile_add_function(profile, calls.name, object, 0, 0),
        .object = object,
        .from_object = NO_INDEX,
        .tail_caller = NO_INDEX,
        .return_address = (uintptr_t)caller + calls.line * 4096,
        .source = { caller, caller, caller, "job", "job.c", calls.line, ROUTE_DIRECT, calls.line },
    };
    struct figures figures = { .calls = calls.count,
                               .self_ns = calls.self_ns,
                               .total_ns = calls.self_ns + calls.nested_ns,
                               .flags = FIGURES_TIMED };
    if (calls.count) {
        figures.timed_calls = calls.count;
        figures.timed_ns = figures.total_ns;
        figures.min_ns = figures.max_ns = figures.total_ns / calls.count;
        latency_add(&figures.latency, latency_bucket(figures.min_ns), calls.count);
    }
    uint32_t thread = profile->threads.count - 1;
    profile_add_context(profile, thread, NO_INDEX, profile_add_site(profile, &site), &figures);
    figures_free(&figures);
    profile->threads.items[thread].active_ns += calls.self_ns;
}

static enum result judge(void)
{
    struct tallies old = tallies_of(before, NULL, &judged_demangler);
    struct tallies new = tallies_of(after, NULL, &judged_demangler);
    fitness_check(&verdict, &new, "the profile");
    compare(&verdict, &old, &new, &rules);
    blame_callers(&verdict, &old, &new);
    tallies_free(&old);
    tallies_free(&new);
    return verdict_result(&verdict);
}

static const struct finding *found(enum check check, const char *name)
{
    ARRAY_EACH (finding, verdict.findings)
        if (finding->check == check && strcmp(finding->name, name) == 0)
            return finding;
    ck_abort_msg("nothing was found about %s", name);
    abort();
}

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
    ck_assert_int_eq(judge(), counts[_i].outcome == OUTCOME_REGRESSION ? RESULT_FAIL : RESULT_PASS);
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
};

START_TEST(functions_match_across_rebuilds)
{
    for (size_t side = 0; side < 2; side++) {
        struct profile *profile = side ? after : before;
        begin_run(profile, MS);
        CALLS(profile, rebuilds[_i][2 * side], rebuilds[_i][2 * side + 1], .count = 100);
    }
    ck_assert_int_eq(judge(), RESULT_PASS);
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
    ck_assert_int_eq(judge(), RESULT_FAIL);
    ck_assert_uint_eq(verdict_count(&verdict, CHECK_CALLS, OUTCOME_OK), 1);
    ck_assert_double_eq(found(CHECK_CALLS, "step")->reference, 100);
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
    ck_assert_int_eq(judge(), RESULT_FAIL);
    ck_assert_str_eq(found(CHECK_CALLS, "malloc")->caller->name, "parse");
    ck_assert_uint_eq(found(CHECK_CALLS, "malloc")->caller->line, 15);
}

/* In ms: the program's own code, `work` itself, and a call within it. They are 10 each before. */
static const struct {
    size_t runs;
    enum baseline_kind kind;
    double own, work, nested;
    enum outcome outcome;
    enum result result;
} times[] = {
    { 5, BASELINE_RECORDED, 10, 12, 10, OUTCOME_REGRESSION, RESULT_FAIL },
    { 4, BASELINE_RECORDED, 10, 50, 10, OUTCOME_INCONCLUSIVE, RESULT_INCONCLUSIVE },
    { 5, BASELINE_RECORDED, 10, 10.9, 10, OUTCOME_OK, RESULT_PASS },
    { 5, BASELINE_RECORDED, 10, 8, 10, OUTCOME_IMPROVED, RESULT_PASS },
    { 5, BASELINE_RECORDED, 5, 10, 10, OUTCOME_OK, RESULT_PASS },
    { 5, BASELINE_RECORDED, 20, 10, 10, OUTCOME_OK, RESULT_FAIL },
    { 5, BASELINE_RECORDED, 10, 15, 4, OUTCOME_TOLERATED, RESULT_PASS },
    { 5, BASELINE_RECORDED, 15, 15, 15, OUTCOME_INCONCLUSIVE, RESULT_INCONCLUSIVE },
    { 5, BASELINE_ALTERNATED, 15, 15, 15, OUTCOME_REGRESSION, RESULT_FAIL },
};

static void add_timed_run(struct profile *profile, double own_ms, double work_ms, double nested_ms)
{
    double scale = MS * (1 + 0.001 * (double)profile->runs.count);
    begin_run(profile, own_ms * scale);
    CALLS(profile, "work", .count = 1, .self_ns = work_ms * scale, .nested_ns = nested_ms * scale);
    CALLS(profile, "nested", .count = 1, .self_ns = nested_ms * scale);
    CALLS(profile, "trifle", .count = 1, .self_ns = profile == after ? 250000 : 50000);
}

START_TEST(time_regresses_only_with_evidence)
{
    rules.kind = times[_i].kind;
    for (size_t run = 0; run < times[_i].runs; run++) {
        add_timed_run(before, 10, 10, 10);
        add_timed_run(after, times[_i].own, times[_i].work, times[_i].nested);
    }
    judge();
    ck_assert_int_eq(found(CHECK_TIME, "work")->outcome, times[_i].outcome);
    ck_assert_int_eq(found(CHECK_TIME, "trifle")->outcome, OUTCOME_OK);
    ck_assert_int_eq(verdict.results[CHECK_TIME], times[_i].result);
}

/* The helper is too small to stretch the run, but shows that the core was slower. */
START_TEST(a_slower_core_is_not_a_regression)
{
    for (size_t run = 0; run < 5; run++) {
        add_timed_run(before, 10, 10, 10);
        CALLS(before, "helper", .count = 100, .self_ns = 20000);
        add_timed_run(after, 10, 18, 10);
        CALLS(after, "helper", .count = 100, .self_ns = _i ? 28000 : 20000);
    }
    judge();
    ck_assert_int_eq(verdict.results[CHECK_TIME], _i ? RESULT_INCONCLUSIVE : RESULT_FAIL);
}

/* Between batches, a trifle becomes five times slower, or the later runs are preempted. */
START_TEST(a_doubling_shows_through_other_changes)
{
    for (uint64_t run = 0; run < 20; run++) {
        struct profile *profile = run % 2 ? after : before;
        begin_run(profile, _i && run % 2 && run > 1 ? 90 * MS : 9 * MS);
        CALLS(profile, "work", .count = 100, .self_ns = (1 + run % 2) * MS + run);
        CALLS(profile, "one", .count = 100, .self_ns = MS);
        CALLS(profile, "other", .count = 100, .self_ns = MS);
        CALLS(profile, "trifle", .count = 20, .self_ns = !_i && run % 2 ? 50000 : 10000);
    }
    judge();
    ck_assert_int_eq(found(CHECK_TIME, "work")->outcome, OUTCOME_REGRESSION);
}

enum change { CHANGE_NONE, CHANGE_SLOWER_WORK, CHANGE_FASTER_HELPER };

/* While the core's sibling is busy, work takes 70% longer and the helper 20%. */
static void add_run_beside_neighbour(struct profile *profile, enum change change, double busy_share)
{
    static unsigned short seed[3] = { 7, 7, 7 };
    bool is_busy = erand48(seed) < busy_share;
    double work = (is_busy ? 1.7 : 1) * (change == CHANGE_SLOWER_WORK ? 1.2 : 1);
    double helper = (is_busy ? 1.2 : 1) * (change == CHANGE_FASTER_HELPER ? 0.6 : 1);
    begin_run(profile, MS);
    CALLS(profile, "work", .count = 100, .self_ns = 10 * MS * work * (1 + 0.08 * erand48(seed)));
    CALLS(profile, "helper", .count = 100, .self_ns = 5 * MS * helper * (1 + 0.02 * erand48(seed)));
}

static const struct {
    enum baseline_kind kind;
    enum change change;
    double busy_before, busy_after;
    unsigned least_failures, most_failures;
} neighbours[] = {
    { BASELINE_ALTERNATED, CHANGE_SLOWER_WORK, 0.5, 0.5, 36, 40 },
    { BASELINE_ALTERNATED, CHANGE_NONE, 0.5, 0.5, 0, 0 },
    { BASELINE_ALTERNATED, CHANGE_FASTER_HELPER, 0.5, 0.5, 0, 0 },
    { BASELINE_RECORDED, CHANGE_NONE, 0.3, 1, 0, 0 },
    { BASELINE_RECORDED, CHANGE_SLOWER_WORK, 0.3, 0.8, 36, 40 },
};

START_TEST(a_neighbour_neither_hides_nor_fakes_a_regression)
{
    unsigned failures = 0;
    for (int trial = 0; trial < 40; trial++) {
        tear_down();
        set_up();
        rules.kind = neighbours[_i].kind;
        for (int run = 0; run < 10; run++) {
            add_run_beside_neighbour(before, CHANGE_NONE, neighbours[_i].busy_before);
            add_run_beside_neighbour(after, neighbours[_i].change, neighbours[_i].busy_after);
        }
        failures += judge() == RESULT_FAIL;
    }
    ck_assert_uint_ge(failures, neighbours[_i].least_failures);
    ck_assert_uint_le(failures, neighbours[_i].most_failures);
}

/* The new build alone had one quiet moment, which makes its fastest run the faster. */
START_TEST(alternated_runs_are_compared_in_pairs)
{
    rules.kind = BASELINE_ALTERNATED;
    for (int run = 0; run < 10; run++) {
        add_timed_run(before, 10, 17, 10);
        add_timed_run(after, 10, run == 3 ? 12 : 20.4, 10);
    }
    judge();
    const struct finding *work = found(CHECK_TIME, "work");
    ck_assert_int_eq(work->outcome, OUTCOME_REGRESSION);
    ck_assert_double_eq_tol(work->value / work->reference, 1.2, 0.01);
}

/* A busy sibling core leaves some code alone, and nearly doubles the time of other code. */
START_TEST(the_most_slowed_function_is_a_witness_too)
{
    for (uint64_t run = 0; run < 20; run++) {
        struct profile *profile = run % 2 ? after : before;
        begin_run(profile, MS / 10);
        CALLS(profile, "work", .count = 100, .self_ns = (run % 2 ? 16 : 10) * MS + run);
        CALLS(profile, "untouched", .count = 100, .self_ns = 10 * MS);
        CALLS(profile, "steady", .count = 100, .self_ns = MS);
        CALLS(profile, "sensitive", .count = 100, .self_ns = run % 2 ? 38000 : 20000);
    }
    ck_assert_int_ne(judge(), RESULT_FAIL);
}

START_TEST(growth_that_stalls_hide_does_not_pass)
{
    for (uint64_t run = 0; run < 5; run++) {
        begin_run(before, MS);
        CALLS(before, "work", .count = 1000, .self_ns = 10ULL * MS);
        CALLS(before, "work", .count = 1, .self_ns = (4 + 10 * run) * MS);
        begin_run(after, MS);
        CALLS(after, "work", .count = 1000, .self_ns = 13ULL * MS);
        CALLS(after, "work", .count = 1, .self_ns = 10 * run * MS);
    }
    judge();
    ck_assert_int_eq(verdict.results[CHECK_TIME], RESULT_INCONCLUSIVE);
}

START_TEST(unlike_or_damaged_profiles_are_refused)
{
    static const char *const words[] = { "mode",   "include", "engine", "lost",
                                         "failed", "empty",   "repeats" };
    for (size_t run = 0; run < 2; run++) {
        add_timed_run(before, 10, 10, 10);
        add_timed_run(after, 10, 10, 10);
    }
    size_t fault = (size_t)_i / 2;
    struct profile *spoiled = _i % 2 ? after : before;
    struct process *process = &spoiled->processes.items[1];
    process->mode = fault == 0 ? REC_MODE_SAMPLE : REC_MODE_TIME;
    process->include = fault == 1 ? "work" : "";
    process->engine = fault == 2 ? REC_ENGINE_PLT : REC_ENGINE_STUBS;
    process->lost_calls = fault == 3;
    spoiled->runs.items[1].exit_status = fault == 4;
    if (fault == 5)
        begin_run(spoiled, MS);
    spoiled->runs.items[1].input_count += fault == 6;
    ck_assert_int_eq(judge(), RESULT_REFUSED);
    ck_assert_ptr_nonnull(strstr(verdict.refusals.items[0], words[fault]));
}

START_TEST(the_order_of_a_filter_does_not_matter)
{
    add_timed_run(before, 10, 10, 10);
    add_timed_run(after, 10, 10, 10);
    before->processes.items[0].include = "work,nested,trifle";
    after->processes.items[0].include = "trifle,work,nested";
    ck_assert_int_eq(judge(), RESULT_PASS);
}

START_TEST(a_budget_takes_the_worst_calls_and_the_median_time)
{
    static const uint64_t calls[] = { 5, 11, 5 }, self_ms[] = { 1, 50, 2 };
    for (size_t run = 0; run < LENGTH_OF(calls); run++) {
        begin_run(after, MS);
        CALLS(after, "work", .count = calls[run], .self_ns = self_ms[run] * MS);
    }
    static const char text[] = "symbol,max_calls,max_self_ns\nwork,10,3 ms\n";
    struct budget budget = { 0 };
    ASSERT_OK(budget_csv_parse(&budget, text, strlen(text)));
    struct tallies tallies = tallies_of(after, NULL, &judged_demangler);
    budget_judge(&verdict, &budget, &tallies, &judged_demangler);
    ck_assert_uint_eq(verdict.findings.count, 2);
    ck_assert_double_eq(verdict.findings.items[0].value, 11);
    ck_assert_double_eq(verdict.findings.items[1].value, 2 * MS);
    ck_assert_uint_eq(verdict_count(&verdict, CHECK_BUDGET, OUTCOME_OVER_BUDGET), 1);
    tallies_free(&tallies);
    budget_free(&budget);
}

void add_tests(TCase *tests)
{
    tcase_add_checked_fixture(tests, set_up, tear_down);
    tcase_add_loop_test(tests, calls_regress_beyond_the_limits_and_the_spread, 0,
                        LENGTH_OF(counts));
    tcase_add_loop_test(tests, functions_match_across_rebuilds, 0, LENGTH_OF(rebuilds));
    tcase_add_test(tests, namesakes_in_other_libraries_stay_apart);
    tcase_add_test(tests, the_caller_that_grew_is_blamed);
    tcase_add_loop_test(tests, time_regresses_only_with_evidence, 0, LENGTH_OF(times));
    tcase_add_loop_test(tests, a_slower_core_is_not_a_regression, 0, 2);
    tcase_add_loop_test(tests, a_neighbour_neither_hides_nor_fakes_a_regression, 0,
                        LENGTH_OF(neighbours));
    tcase_add_loop_test(tests, a_doubling_shows_through_other_changes, 0, 2);
    tcase_add_test(tests, the_most_slowed_function_is_a_witness_too);
    tcase_add_test(tests, alternated_runs_are_compared_in_pairs);
    tcase_add_test(tests, growth_that_stalls_hide_does_not_pass);
    tcase_add_loop_test(tests, unlike_or_damaged_profiles_are_refused, 0, 14);
    tcase_add_test(tests, a_budget_takes_the_worst_calls_and_the_median_time);
    tcase_add_test(tests, the_order_of_a_filter_does_not_matter);
}
