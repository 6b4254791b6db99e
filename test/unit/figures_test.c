#include "profile/figures.h"
#include "unit.h"

static void add_calls(struct figures *figures, uint64_t calls, uint64_t ns)
{
    struct figures added = { .calls = calls,
                             .total_ns = calls * ns,
                             .self_ns = calls * ns,
                             .timed_calls = calls,
                             .timed_ns = calls * ns,
                             .min_ns = ns,
                             .max_ns = ns,
                             .flags = FIGURES_TIMED };
    latency_add(&added.latency, latency_bucket(ns), calls);
    figures_add(figures, &added);
    figures_free(&added);
}

START_TEST(a_bucket_is_within_one_percent_of_its_values)
{
    for (uint64_t ns = 1; ns < INT64_MAX; ns += ns / 37 + 1) {
        ck_assert_uint_lt(latency_bucket(ns), LATENCY_BUCKETS);
        ck_assert_double_eq_tol(latency_bucket_ns(latency_bucket(ns)), ns, 0.008 * ns);
    }
}
END_TEST

START_TEST(quantiles_are_nearest_ranks)
{
    struct figures figures = { 0 };
    for (uint64_t ns = 100; ns > 0; ns--)
        add_calls(&figures, 1, ns);
    for (uint64_t percent = 1; percent <= 100; percent++)
        ck_assert_uint_eq(figures_quantile_ns(&figures, percent / 100.0), percent);
    figures_free(&figures);
}
END_TEST

START_TEST(subtraction_forgets_old_calls_whose_correction_changed)
{
    struct figures earlier = { 0 }, later = { 0 };
    add_calls(&earlier, 1000, 200);
    add_calls(&later, 1000, _i ? 120 : 450);
    add_calls(&later, 50, 2000000);
    figures_subtract(&later, &earlier);
    ck_assert_uint_eq(latency_calls(&later.latency), 50);
    ck_assert_uint_gt(later.min_ns, 1900000);
    figures_free(&earlier);
    figures_free(&later);
}
END_TEST

START_TEST(subtraction_forgets_old_calls_though_the_rate_drifted)
{
    struct figures earlier = { 0 }, later = { 0 };
    add_calls(&earlier, 1000, 1023);
    add_calls(&earlier, 1, 900000);
    add_calls(&later, 1000, 1024);
    add_calls(&later, 1, 900001);
    add_calls(&later, 1000, 50);
    figures_subtract(&later, &earlier);
    ck_assert_uint_eq(later.calls, 1000);
    ck_assert_uint_eq(later.min_ns, 50);
    ck_assert_uint_le(later.max_ns, 51);
    ck_assert_uint_eq(latency_calls(&later.latency), 1000);
    figures_free(&earlier);
    figures_free(&later);
}
END_TEST

START_TEST(an_interval_that_the_histogram_missed_has_no_extremes)
{
    struct figures earlier = { 0 }, later = { 0 }, row = { 0 };
    add_calls(&earlier, 1000, 900);
    add_calls(&later, 1000, 900);
    add_calls(&later, 10, 50);
    later.calls += 100;
    later.timed_calls += 100;
    later.timed_ns += 100 * 600;
    ck_assert(figures_have_extremes(&later));
    figures_subtract(&later, &earlier);
    ck_assert_double_eq(figures_mean_ns(&later), 550);
    ck_assert(!figures_have_extremes(&later));

    add_calls(&row, 1000000, 20);
    figures_add(&row, &later);
    ck_assert(!figures_have_extremes(&row));
    figures_free(&earlier);
    figures_free(&later);
    figures_free(&row);
}
END_TEST

START_TEST(an_idle_context_subtracts_to_nothing)
{
    struct figures earlier = { 0 }, later = { 0 };
    add_calls(&earlier, 1000, 1023);
    add_calls(&later, 1000, 1024);
    figures_subtract(&later, &earlier);
    ck_assert(figures_are_empty(&later));
    figures_free(&earlier);
}
END_TEST

START_TEST(sums_do_not_wrap)
{
    struct figures figures = { .calls = INT64_MAX - 1 };
    figures_add(&figures, &(struct figures){ .calls = UINT64_MAX });
    ck_assert_uint_eq(figures.calls, INT64_MAX);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests, a_bucket_is_within_one_percent_of_its_values);
    tcase_add_test(tests, quantiles_are_nearest_ranks);
    tcase_add_loop_test(tests, subtraction_forgets_old_calls_whose_correction_changed, 0, 2);
    tcase_add_test(tests, subtraction_forgets_old_calls_though_the_rate_drifted);
    tcase_add_test(tests, an_interval_that_the_histogram_missed_has_no_extremes);
    tcase_add_test(tests, an_idle_context_subtracts_to_nothing);
    tcase_add_test(tests, sums_do_not_wrap);
}
