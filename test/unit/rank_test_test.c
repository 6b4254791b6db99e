#include "gate/rank_test.h"
#include "unit.h"

#include <stdlib.h>

enum { MOST_RUNS = 40, MOST_FUNCTIONS = 40 };

static const struct growth_limit limit = { 0.1, 1 };

struct experiment {
    size_t functions, side_runs;
    double ns[MOST_FUNCTIONS][MOST_RUNS];
    struct rank_series series[MOST_FUNCTIONS];
};

static unsigned short seed[3] = { 7, 7, 7 };

/* Every time is from 1 to 1 + `noise` times 1,000 ns. */
static void draw(struct experiment *experiment, size_t functions, size_t side_runs, double noise)
{
    experiment->functions = functions;
    experiment->side_runs = side_runs;
    for (size_t i = 0; i < functions; i++)
        for (size_t run = 0; run < 2 * side_runs; run++)
            experiment->ns[i][run] = 1000 * (1 + noise * erand48(seed));
}

static void slow_down(struct experiment *experiment, size_t function, double factor)
{
    for (size_t run = experiment->side_runs; run < 2 * experiment->side_runs; run++)
        experiment->ns[function][run] *= factor;
}

/* Returns how many functions are confirmed. */
static size_t test(struct experiment *experiment)
{
    for (size_t i = 0; i < experiment->functions; i++)
        experiment->series[i] = (struct rank_series){ .time_ns = experiment->ns[i] };
    rank_test(experiment->series, experiment->functions,
              (struct run_groups){ experiment->side_runs, experiment->side_runs, false }, limit);
    size_t confirmed = 0;
    for (size_t i = 0; i < experiment->functions; i++)
        confirmed += experiment->series[i].p_value <= RANK_TEST_LEVEL;
    return confirmed;
}

START_TEST(separate_groups_have_the_exact_p_value)
{
    struct rank_series series = { (double[]){ 10, 11, 12, 13, 14, 20, 21, 22, 23, 24, 25 },
                                  { NULL },
                                  0 };
    rank_test(&series, 1, (struct run_groups){ 5, 5, false }, limit);
    ck_assert_double_eq_tol(series.p_value, 1.0 / 252, 1e-12);
    rank_test(&series, 1, (struct run_groups){ 5, 6, false }, limit);
    ck_assert_double_eq_tol(series.p_value, 1.0 / 462, 1e-12);
}

START_TEST(only_growth_that_matters_is_tested)
{
    struct rank_series series[] = {
        { (double[]){ 100, 100, 100, 100, 100, 110, 110, 110, 110, 110 }, { NULL }, 0 },
        { (double[]){ 1, 1, 1, 1, 1, 2, 2, 2, 2, 2 }, { NULL }, 0 },
        { (double[]){ 200, 200, 200, 200, 200, 100, 100, 100, 100, 100 }, { NULL }, 0 },
        { (double[]){ 0, 0, 0, 0, 0, 50, 50, 50, 50, 50 }, { NULL }, 0 },
    };
    rank_test(series, 4, (struct run_groups){ 5, 5, false }, limit);
    for (size_t i = 0; i < 3; i++)
        ck_assert_double_eq(series[i].p_value, 1);
    ck_assert_double_le(series[3].p_value, RANK_TEST_LEVEL);
}

/* Whatever the times, at most the level's share of all ways to split the runs raises an alarm. */
START_TEST(the_level_holds_over_all_splits)
{
    static struct experiment drawn, split;
    draw(&drawn, 1 + _i * 4, 5, 0.2 + _i * 0.3);
    split = drawn;
    unsigned alarms = 0;
    for (unsigned members = 0; members < 1024; members++) {
        if (__builtin_popcount(members) != 5)
            continue;
        size_t next[2] = { 0, 5 };
        for (size_t run = 0; run < 10; run++) {
            size_t to = next[members >> run & 1]++;
            for (size_t i = 0; i < drawn.functions; i++)
                split.ns[i][to] = drawn.ns[i][run];
        }
        alarms += test(&split) > 0;
    }
    ck_assert_uint_le(alarms, 252 * RANK_TEST_LEVEL);
}

START_TEST(sampled_splits_raise_few_false_alarms)
{
    static struct experiment experiment;
    unsigned alarms = 0;
    for (int trial = 0; trial < 300; trial++) {
        draw(&experiment, 4, 10, 0.8);
        alarms += test(&experiment) > 0;
    }
    ck_assert_uint_le(alarms, 3);
}

START_TEST(five_runs_find_regressions_among_many_noisy_functions)
{
    static struct experiment experiment;
    draw(&experiment, MOST_FUNCTIONS, 5, 0.8);
    size_t slowed = 1 + (size_t)_i * 4;
    for (size_t i = 0; i < slowed; i++)
        slow_down(&experiment, i, 3);
    test(&experiment);
    for (size_t i = 0; i < slowed; i++)
        ck_assert_double_le(experiment.series[i].p_value, RANK_TEST_LEVEL);
}

START_TEST(a_regression_shows_through_two_machine_speeds)
{
    static struct experiment experiment;
    unsigned caught = 0;
    for (int trial = 0; trial < 100; trial++) {
        draw(&experiment, 3, 10, 0.05);
        for (size_t run = 0; run < 20; run++) {
            double slowness = erand48(seed) < 0.4 ? 1.7 + 0.2 * _i : 1;
            for (size_t i = 0; i < 3; i++)
                experiment.ns[i][run] *= slowness;
        }
        slow_down(&experiment, 0, 1.2);
        test(&experiment);
        caught += experiment.series[0].p_value <= RANK_TEST_LEVEL;
    }
    ck_assert_uint_ge(caught, 95);
}

START_TEST(a_steady_measure_shows_what_stalls_hide)
{
    struct rank_series series = { (double[]){ 100, 400, 101, 250, 102, 120, 121, 300, 122, 123 },
                                  { NULL },
                                  0 };
    rank_test(&series, 1, (struct run_groups){ 5, 5, false }, limit);
    ck_assert_double_gt(series.p_value, RANK_TEST_LEVEL);
    series.other_ns[0] = (double[]){ 100, 100, 101, 101, 102, 120, 121, 120, 122, 123 };
    rank_test(&series, 1, (struct run_groups){ 5, 5, false }, limit);
    ck_assert_double_le(series.p_value, RANK_TEST_LEVEL);
}

void add_tests(TCase *tests)
{
    tcase_add_test(tests, separate_groups_have_the_exact_p_value);
    tcase_add_test(tests, only_growth_that_matters_is_tested);
    tcase_add_loop_test(tests, the_level_holds_over_all_splits, 0, 6);
    tcase_add_test(tests, sampled_splits_raise_few_false_alarms);
    tcase_add_loop_test(tests, five_runs_find_regressions_among_many_noisy_functions, 0, 10);
    tcase_add_loop_test(tests, a_regression_shows_through_two_machine_speeds, 0, 2);
    tcase_add_test(tests, a_steady_measure_shows_what_stalls_hide);
}
