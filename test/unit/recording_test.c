/* What the reader makes of a recording's counters, and what it refuses. */
#include "files/recording.h"
#include "profile/rows.h"
#include "profile/summary.h"
#include "support/exercise.h"
#include "support/synthetic.h"
#include "unit.h"

#define LIBC "/lib/libc.so.6"

static struct rec_header *header;
static struct profile *profile;
static struct rows rows;
static uint64_t now_ns;

static void set_up(void)
{
    header = synthetic_new("/bin/job", 7, 1 << 20);
    profile = profile_new(DETAIL_THREADS);
    now_ns = 0;
}

static void tear_down(void)
{
    rows_free(&rows);
    profile_free(profile);
    free(header);
}

static bool always_alive(uint32_t pid, uint32_t tid)
{
    return pid && tid;
}

static struct error *parse(void)
{
    struct recording recording = { .bytes = header,
                                   .size = header->used_bytes,
                                   .now_ns = now_ns,
                                   .thread_is_alive = always_alive };
    profile_add_run(profile, 0, &(struct run){ .input_count = 1 });
    return recording_parse(&recording, profile, 0);
}

static const struct figures *figures_of(const char *name)
{
    if (!rows.count) {
        ASSERT_OK(parse());
        rows = rows_group(profile, BY_FUNCTION, NULL);
    }
    ARRAY_EACH (row, rows)
        if (strcmp(profile->functions.items[row->function].mangled, name) == 0)
            return &row->figures;
    abort();
}

static struct v1_context *called(const struct v1_context *parent, const char *name, uint32_t calls,
                                 uint64_t ticks)
{
    static uint64_t site;
    struct v1_context *context =
        synthetic_context(header, parent, synthetic_function(header, name, LIBC), site += 5);
    if (calls)
        synthetic_calls(header, context, calls, ticks);
    return context;
}

static struct v1_thread *newest_thread(void)
{
    return synthetic_at(header, header->threads);
}

static rec_offset offset_of(const void *record)
{
    return (const char *)record - (const char *)header;
}

static void enter(struct v1_context *context, int64_t start_ticks)
{
    struct v1_thread *thread = newest_thread();
    if (!thread->frames)
        thread->frames = synthetic_allocate(header, 8 * sizeof(struct v1_frame));
    struct v1_frame *frames = synthetic_at(header, thread->frames);
    frames[++thread->depth] = (struct v1_frame){ .context = offset_of(context),
                                                 .flags = V1_FRAME_TIMED,
                                                 .start_ticks = start_ticks };
    context->calls++;
}

START_TEST(ticks_convert_by_the_rate)
{
    header->rate_index = 1;
    header->rate_from = (struct rec_clock_pair){ UINT64_MAX - 999, 500 };
    header->rate_to[1] = (struct rec_clock_pair){ 3000, 1500 };
    called(called(NULL, "outer", 2, 4000), "inner", 10, 400);
    ck_assert_uint_eq(figures_of("outer")->total_ns, 2000);
    ck_assert_uint_eq(figures_of("outer")->self_ns, 1000);
    ck_assert_uint_eq(figures_quantile_ns(figures_of("inner"), 0.5), 100);
}
END_TEST

START_TEST(threads_add_up_less_the_profilers_cost)
{
    called(NULL, "work", 1, 1000);
    newest_thread()->last_ticks = 1500;
    newest_thread()->overhead_ticks = 200;
    synthetic_thread(header, 8)->earlier_ticks = 700;
    called(NULL, "work", 1, 3000);
    synthetic_thread(header, 8)->flags = V1_THREAD_INTERRUPTS;
    called(NULL, "handler", 1, 50);
    ck_assert_uint_eq(figures_of("work")->total_ns, 4000);
    struct summary summary = summary_of(profile, NO_INDEX);
    ck_assert_uint_eq(summary.total_ns, 1300 + 3700);
    ck_assert_uint_eq(summary.overhead_ns, 200);
    ck_assert_uint_eq(summary.thread_count, 2);
}
END_TEST

START_TEST(recursive_time_counts_once)
{
    struct v1_context *outer = called(NULL, "walk", 1, 1000);
    struct v1_context *inner = called(called(outer, "visit", 1, 800), "walk", 2, 250);
    inner->flags = V1_CONTEXT_RECURSION;
    inner->recursive_ticks = 500;
    ck_assert_uint_eq(figures_of("walk")->calls, 3);
    ck_assert_uint_eq(figures_of("walk")->total_ns, 1000);
    ck_assert_uint_eq(figures_of("walk")->self_ns, 700);
    ck_assert_double_eq(figures_mean_ns(figures_of("walk")), 500);
    ck_assert_uint_eq(figures_of("visit")->total_ns, 800);
}
END_TEST

START_TEST(running_calls_count_in_totals_but_not_in_quantiles)
{
    struct v1_context *serve = called(NULL, "serve", 0, 0), *sleep = called(serve, "sleep", 2, 100);
    enter(serve, 1000);
    enter(sleep, 5000);
    newest_thread()->last_ticks = 5050;
    newest_thread()->overhead_ticks = 50;
    header->end_ticks = 9050;
    ck_assert_uint_eq(figures_of("sleep")->total_ns, 4200);
    ck_assert_uint_eq(figures_of("sleep")->max_ns, 100);
    ck_assert_uint_eq(figures_of("sleep")->unfinished_calls, 1);
    ck_assert_uint_eq(figures_of("serve")->total_ns, 8000);
    ck_assert_uint_eq(figures_of("serve")->self_ns, 3800);
    ck_assert_uint_eq(figures_of("serve")->timed_calls, 0);
}
END_TEST

START_TEST(a_live_call_runs_until_now)
{
    enter(called(NULL, "sleep", 0, 0), 1000);
    now_ns = 5001000;
    ck_assert_uint_eq(figures_of("sleep")->total_ns, 5000000);
    ck_assert(summary_of(profile, NO_INDEX).process_flags & PROCESS_RUNNING);
}
END_TEST

START_TEST(a_call_with_no_known_end_is_unmeasured)
{
    header->end_ticks = 9000;
    synthetic_thread(header, 8)->last_ticks = 1000;
    enter(called(NULL, "pause", 0, 0), 1000);
    ck_assert_uint_eq(figures_of("pause")->calls, 1);
    ck_assert(!(figures_of("pause")->flags & FIGURES_TIMED));
}
END_TEST

START_TEST(an_exec_does_not_last_as_long_as_the_next_program)
{
    enter(called(NULL, "execvp", 0, 0), 1000);
    newest_thread()->last_ticks = 1000;
    header->end_ticks = 9000;
    ck_assert_uint_eq(figures_of("execvp")->total_ns, 0);
}
END_TEST

START_TEST(a_frame_whose_return_was_counted_is_not_timed_again)
{
    struct v1_context *context = called(NULL, "read", 1, 1000);
    enter(context, 0);
    context->calls = 1;
    ck_assert_uint_eq(figures_of("read")->total_ns, 1000);
}
END_TEST

START_TEST(a_kill_between_updates_leaves_sane_figures)
{
    struct v1_context *context = called(NULL, "read", 0, 0);
    context->calls = context->timed_calls = 1;
    context->returned_ticks = 70;
    const struct figures *figures = figures_of("read");
    ck_assert(figures->min_ns == 70 && figures->max_ns == 70);
    ck_assert_uint_eq(figures_quantile_ns(figures, 0.99), 70);
}
END_TEST

START_TEST(samples_are_scaled_and_marked)
{
    struct v1_context *context = called(NULL, "hot", 900, 10);
    context->calls = 1000;
    context->flags = V1_CONTEXT_SAMPLED;
    called(NULL, "rare", 3, 10);
    ck_assert_uint_eq(figures_of("hot")->total_ns, 10000);
    ck_assert(figures_are_estimates(figures_of("hot")->flags));
    ck_assert(!figures_are_estimates(figures_of("rare")->flags));
}
END_TEST

START_TEST(a_total_is_no_less_than_the_samples_below_it)
{
    struct v1_context *parent = called(NULL, "parent", 1, 500);
    struct v1_context *child = called(parent, "child", 900, 10);
    child->calls = 1000;
    child->flags = V1_CONTEXT_SAMPLED;
    ck_assert_uint_eq(figures_of("parent")->total_ns, 10000);
}
END_TEST

START_TEST(loose_calls_are_counted_and_make_times_estimates)
{
    struct rec_function *function = synthetic_at(header, called(NULL, "f", 5, 10)->function);
    function->loose_calls = 95;
    ck_assert_uint_eq(figures_of("f")->calls, 100);
    ck_assert(figures_are_estimates(figures_of("f")->flags));
}
END_TEST

START_TEST(a_histogram_that_ran_out_of_room_gives_no_quantiles)
{
    called(NULL, "cramped", 1000, 10)->rows = 0;
    called(NULL, "roomy", 1000, 10);
    ck_assert(!figures_have_quantiles(figures_of("cramped")));
    ck_assert(figures_have_quantiles(figures_of("roomy")));
}
END_TEST

START_TEST(negative_noise_cancels_instead_of_biasing)
{
    called(NULL, "tiny", 100, 3);
    called(NULL, "tiny", 100, 0)->returned_ticks = -100;
    called(NULL, "empty", 100, 0)->returned_ticks = -50;
    called(called(NULL, "parent", 1, 990), "child", 100, 10);
    ck_assert_uint_eq(figures_of("tiny")->total_ns, 200);
    ck_assert_double_eq(figures_mean_ns(figures_of("tiny")), 1);
    ck_assert_uint_eq(figures_of("empty")->total_ns, 0);
    ck_assert_uint_eq(figures_of("parent")->self_ns, 0);
    ck_assert_uint_eq(figures_of("parent")->total_ns, 1000);
    ck_assert_double_eq(figures_mean_ns(figures_of("parent")), 1000);
}
END_TEST

START_TEST(one_stall_shows_once)
{
    synthetic_calls(header, called(NULL, "f", 9999999, 20), 1, 5000000);
    ck_assert_uint_eq(figures_of("f")->max_ns, 5000000);
    ck_assert_uint_eq(figures_of("f")->total_ns, 9999999 * 20 + 5000000);
    ck_assert_uint_eq(figures_quantile_ns(figures_of("f"), 0.99), 20);
}
END_TEST

START_TEST(noise_does_not_cancel_a_stall)
{
    struct v1_context *context = called(NULL, "empty", 9999999, 0);
    synthetic_calls(header, context, 1, 5000000);
    context->returned_ticks -= 9999999;
    ck_assert_uint_eq(figures_of("empty")->total_ns, 5000000);
}
END_TEST

START_TEST(quantiles_are_within_five_percent_at_any_rate)
{
    srand48(_i);
    double ns_per_tick = 0.05 + drand48() * 2, truth_ns = 40 * (1 + drand48() * (1 << _i % 24));
    header->rate_to[0].monotonic_ns = saturating_round(1000000 * ns_per_tick);
    struct v1_context *context = called(NULL, "f", 8, saturating_round(truth_ns / ns_per_tick));
    synthetic_calls(header, context, 1, 1);
    synthetic_calls(header, context, 1, (uint64_t)1 << 40);
    ck_assert_double_eq_tol(figures_quantile_ns(figures_of("f"), 0.9), truth_ns, 0.05 * truth_ns);
}
END_TEST

START_TEST(random_trees_add_up_in_every_view)
{
    srand48(_i);
    header->rate_to[0].monotonic_ns = 337719;
    struct v1_context *contexts[200];
    for (size_t i = 0; i < LENGTH_OF(contexts); i++) {
        char name[] = { 'a' + lrand48() % 20, '\0' };
        contexts[i] = called(i && lrand48() % 8 ? contexts[lrand48() % i] : NULL, name,
                             1 + lrand48() % 50, lrand48() % 900);
    }
    figures_of("a");
    ARRAY_EACH (row, rows) {
        const struct figures *figures = &row->figures;
        ck_assert_uint_le(figures->self_ns, figures->total_ns);
        ck_assert_uint_le(figures->min_ns, figures_quantile_ns(figures, 0.5));
        ck_assert_uint_le(figures_quantile_ns(figures, 0.99), figures->max_ns);
    }
    exercise_profile(profile);
}
END_TEST

START_TEST(damage_is_named)
{
    struct v1_context *outer = called(NULL, "f", 1, 100), *inner = called(outer, "g", 1, 10);
    struct rec_histogram_row *row = synthetic_at(header, inner->rows);
    const struct {
        rec_offset *field, value;
        const char *words;
    } cases[] = {
        { &outer->parent, offset_of(inner), "cycle" },
        { &outer->parent, offset_of(outer), "cycle" },
        { &outer->next, offset_of(inner), "cycle" },
        { &row->next, inner->rows, "cycle" },
        { &newest_thread()->next, header->threads, "cycle" },
        { &inner->function, header->used_bytes, "beyond its end" },
        { &inner->function, inner->function + 1, "misaligned" },
        { &inner->function, 0, "no function" },
        { &header->program, UINT32_MAX, "beyond its end" },
        { &row->row, HISTOGRAM_ROWS, "out of range" },
        { &newest_thread()->depth, UINT32_MAX, "too deep" },
        { &header->version, RECORDING_VERSION + 1, "newer" },
    };
    *cases[_i].field = cases[_i].value;
    ASSERT_ERROR(parse(), cases[_i].words);
}
END_TEST

START_TEST(a_huge_name_is_refused)
{
    enum { BYTES = 900000 };
    char *name = memset(allocate(BYTES + 1, 1), 'x', BYTES);
    called(NULL, name, 1, 1);
    free(name);
    ASSERT_ERROR(parse(), "longer than");
}
END_TEST

START_TEST(shared_lists_cannot_multiply_the_work)
{
    struct v1_context *first = called(NULL, "f", 0, 0);
    for (int i = 0; i < 2000; i++)
        synthetic_calls(header, first, 1, 1);
    for (int i = 0; i < 2000; i++)
        called(NULL, "f", 1, 1)->rows = first->rows;
    ASSERT_ERROR(parse(), "overlap");
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_checked_fixture(tests, set_up, tear_down);
    tcase_add_test(tests, ticks_convert_by_the_rate);
    tcase_add_test(tests, threads_add_up_less_the_profilers_cost);
    tcase_add_test(tests, recursive_time_counts_once);
    tcase_add_test(tests, running_calls_count_in_totals_but_not_in_quantiles);
    tcase_add_test(tests, a_live_call_runs_until_now);
    tcase_add_test(tests, a_call_with_no_known_end_is_unmeasured);
    tcase_add_test(tests, an_exec_does_not_last_as_long_as_the_next_program);
    tcase_add_test(tests, a_frame_whose_return_was_counted_is_not_timed_again);
    tcase_add_test(tests, a_kill_between_updates_leaves_sane_figures);
    tcase_add_test(tests, samples_are_scaled_and_marked);
    tcase_add_test(tests, a_total_is_no_less_than_the_samples_below_it);
    tcase_add_test(tests, loose_calls_are_counted_and_make_times_estimates);
    tcase_add_test(tests, a_histogram_that_ran_out_of_room_gives_no_quantiles);
    tcase_add_test(tests, negative_noise_cancels_instead_of_biasing);
    tcase_add_test(tests, one_stall_shows_once);
    tcase_add_test(tests, noise_does_not_cancel_a_stall);
    tcase_add_loop_test(tests, quantiles_are_within_five_percent_at_any_rate, 0, 96);
    tcase_add_loop_test(tests, random_trees_add_up_in_every_view, 0, 10);
    tcase_add_loop_test(tests, damage_is_named, 0, 12);
    tcase_add_test(tests, a_huge_name_is_refused);
    tcase_add_test(tests, shared_lists_cannot_multiply_the_work);
}
