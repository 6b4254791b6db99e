#include "gate/budget_csv.h"
#include "gate/judge.h"
#include "unit.h"

enum { MS = 1000000 };

static struct profile *before, *after;
static struct verdict verdict;
static struct comparison_rules rules;
static struct budget budget;
static struct query query;
static struct names names;

static void set_up(void)
{
    before = profile_new(DETAIL_PROGRAMS);
    after = profile_new(DETAIL_PROGRAMS);
    rules = (struct comparison_rules){ DEFAULT_LIMITS, DESIGN_BATCHES, false };
    names = (struct names){ .query = &query };
}

static void tear_down(void)
{
    verdict_free(&verdict);
    budget_free(&budget);
    names_free(&names);
    profile_free(before);
    profile_free(after);
}

static void spend(struct profile *profile, uint64_t ns)
{
    profile->runs.items[profile->runs.count - 1].elapsed_ns += ns;
    profile->processes.items[profile->processes.count - 1].cpu_ns += ns;
    profile->threads.items[profile->threads.count - 1].active_ns += ns;
}

static void begin_run(struct profile *profile, uint64_t own_ns)
{
    struct process process = {
        .run = profile->runs.count, .count = 1, .program = "job", .version = 2
    };
    process.include = process.exclude = process.from = process.planned = "";
    profile_add_run(profile, process.run, &(struct run){ .program = "job", .input_count = 1 });
    profile_add_thread(
        profile, &(struct thread){ .process = profile_add_process(profile, &process), .count = 1 });
    spend(profile, own_ns);
}

struct calls {
    const char *name, *library, *caller;
    uint64_t count, self_ns, bytes;
    uint32_t line, flags;
    enum site_route route;
    bool is_nested; /* in the call that was added before */
};

#define CALLS(profile, ...) add_calls(profile, (struct calls){ .name = __VA_ARGS__ })

static void add_calls(struct profile *profile, struct calls calls)
{
    const char *caller = calls.caller ? calls.caller : "main";
    uint32_t object = profile_add_object(profile, calls.library ? calls.library : "libc.so.6", "");
    struct site site = {
        .function = profile_add_function(profile, calls.name, object, calls.flags, 0),
        .object = profile_add_object(profile, "job", ""),
        .from_object = NO_INDEX,
        .tail_caller = NO_INDEX,
        .return_address = (uintptr_t)caller + calls.line * 4096,
        .source = { caller, caller, caller, "job", "job.c", calls.line, calls.route, calls.line },
    };
    struct figures figures = { .calls = calls.count,
                               .self_ns = calls.self_ns,
                               .total_ns = calls.self_ns,
                               .bytes = calls.bytes,
                               .flags = FIGURES_TIMED | (calls.bytes ? FIGURES_SIZED : 0) };
    profile_add_context(profile, profile->threads.count - 1,
                        calls.is_nested ? profile->contexts.count - 1 : NO_INDEX,
                        profile_add_site(profile, &site), &figures);
    spend(profile, calls.self_ns);
}

static enum result judged(void)
{
    struct evidence evidence = { after,
                                 { before->runs.count ? before : NULL, .has_callers = true },
                                 rules,
                                 budget.rows.count ? &budget : NULL,
                                 .names = &names };
    judge(&verdict, &evidence);
    return verdict_result(&verdict);
}

static void set_budget(const char *text)
{
    ASSERT_OK(budget_csv_parse(&budget, text, strlen(text)));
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

static void add_timed_run(struct profile *profile, double own_ms, double work_ms)
{
    double scale = MS * (1 + 0.001 * (double)profile->runs.count);
    begin_run(profile, own_ms * scale);
    CALLS(profile, "work", .count = 1, .self_ns = work_ms * scale);
    CALLS(profile, "trifle", .count = 1, .self_ns = profile == after ? 150000 : 50000);
}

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

START_TEST(only_pairs_fail_a_run_that_is_over_half_the_limit)
{
    rules.design = _i ? DESIGN_PAIRS : DESIGN_BATCHES;
    for (size_t run = 0; run < 10; run++) {
        add_timed_run(before, 20, 10);
        add_timed_run(after, 20, 12);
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
        CALLS(after, "work", .count = 5);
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

START_TEST(peak_memory_fails_only_with_a_limit)
{
    add_timed_run(before, 20, 10);
    add_timed_run(after, 20, 10);
    before->processes.items[0].peak_bytes = 100 << 20;
    after->processes.items[0].peak_bytes = 129 << 20;
    rules.limits.memory = (double[]){ INFINITY, 30, 20 }[_i];
    ck_assert_int_eq(judged(), _i == 2 ? RESULT_FAIL : RESULT_PASS);
}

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

static void add_gap(struct profile *profile, const char *name)
{
    profile_add_note(profile, &(struct note){ REC_NOTE_ENTRY_SKIPPED, NO_INDEX, name, "", name });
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
    ck_assert_int_eq(judged(), _i ? RESULT_REFUSED : RESULT_PASS);
    ck_assert_int_eq(found(CHECK_CALLS, "write")->outcome, OUTCOME_INCONCLUSIVE);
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

/* Bit 0: the baseline lost a child. Bit 1: the profile did. Case 0 is a budget's. */
START_TEST(a_lost_child_leaves_only_like_compared_with_like)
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
    ck_assert_int_eq(judged(), _i == 3 ? RESULT_PASS : RESULT_REFUSED);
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
    tcase_add_test(tests, a_small_namesake_does_not_hide_behind_a_large_one);
    tcase_add_loop_test(tests, each_call_of_a_function_counts_once, 0, LENGTH_OF(pieces));
    tcase_add_loop_test(tests, time_fails_only_if_the_run_is_slower, 0, 2 * LENGTH_OF(times));
    tcase_add_loop_test(tests, only_pairs_fail_a_run_that_is_over_half_the_limit, 0, 2);
    tcase_add_loop_test(tests, a_function_confirms_a_slowdown_that_noise_hides_in_the_run, 0, 2);
    tcase_add_loop_test(tests, a_slower_run_does_not_pass_for_lack_of_time, 0, 2);
    tcase_add_test(tests, the_profilers_cost_is_no_slowdown);
    tcase_add_loop_test(tests, only_work_that_moved_is_excused, 0, LENGTH_OF(additions));
    tcase_add_loop_test(tests, fewer_but_larger_allocations_fail, 0, 2);
    tcase_add_test(tests, bytes_that_pass_through_new_and_malloc_count_once);
    tcase_add_test(tests, only_a_budget_counts_the_allocators_own_requests);
    tcase_add_loop_test(tests, peak_memory_fails_only_with_a_limit, 0, 3);
    tcase_add_loop_test(tests, a_baseline_of_version_1_judges_the_calls_that_it_saw, 0, 2);
    tcase_add_test(tests, calls_compare_across_modes_and_times_do_not);
    tcase_add_loop_test(tests, a_count_that_may_be_short_is_never_ok, 0, 3);
    tcase_add_loop_test(tests, a_budget_cannot_tell_with_a_short_count_unless_it_is_broken, 0, 3);
    tcase_add_loop_test(tests, a_lost_child_leaves_only_like_compared_with_like, 0, 4);
    tcase_add_loop_test(tests, unlike_or_damaged_profiles_are_refused, 0, 14);
    tcase_add_test(tests, the_order_of_a_filter_does_not_matter);
    tcase_add_test(tests, a_budget_takes_the_worst_counts_and_the_median_time);
}
