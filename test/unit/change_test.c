/* The intervals against published tables, and against simulated runs whose true change is known. */
#include "base/memory.h"
#include "gate/change.h"
#include "unit.h"

#include <math.h>

enum { MOST_RUNS = 150, TRIALS = 400 };

static double before[MOST_RUNS], after[MOST_RUNS];

static struct change change_in(enum design design, size_t runs)
{
    return change_of(design, (struct run_values){ before, runs },
                     (struct run_values){ after, runs });
}

/* For pairs, the critical values of the sign test. For added pairs, the largest k for which
   (n + 1) C(n, k) / 2^n is at most 0.05. -1 where there is none. */
static const struct {
    enum design design;
    unsigned pairs;
    int dropped;
} tables[] = {
    { DESIGN_PAIRS, 4, -1 },       { DESIGN_PAIRS, 6, 0 },        { DESIGN_PAIRS, 10, 1 },
    { DESIGN_PAIRS, 20, 5 },       { DESIGN_PAIRS, 100, 39 },     { DESIGN_ADDED_PAIRS, 7, -1 },
    { DESIGN_ADDED_PAIRS, 10, 0 }, { DESIGN_ADDED_PAIRS, 20, 3 }, { DESIGN_ADDED_PAIRS, 100, 34 },
};

START_TEST(pairs_drop_as_many_ratios_as_the_tables_say)
{
    size_t pairs = tables[_i].pairs;
    for (size_t i = 0; i < pairs; i++) {
        before[i] = 1e9;
        after[i] = 1e9 + 1e7 * (double)(pairs - 1 - i);
    }
    struct change change = change_in(tables[_i].design, pairs);
    if (tables[_i].dropped < 0) {
        ck_assert_double_nan(change.low);
        return;
    }
    ck_assert_double_eq_tol(change.after, 1e9 + 1e7 * (double)(pairs - 1) / 2, 1e5);
    ck_assert_double_eq_tol(100 * change.low, tables[_i].dropped, 1e-3);
    ck_assert_double_eq_tol(100 * change.high, (double)pairs - 1 - tables[_i].dropped, 1e-3);
}

/* The 5 fastest of 20 runs are all of one ten with a chance of 252 in 15504, and the 4 fastest of
   10 all of one five with 5 in 210. */
START_TEST(batches_compare_their_fastest_runs)
{
    size_t runs = _i ? 10 : 5, lead = _i ? 5 : 4;
    for (size_t i = 0; i < runs; i++) {
        before[runs - 1 - i] = 1e9 + 1e7 * (double)i;
        after[i] = before[runs - 1 - i] + ((double)lead - 0.5) * 1e7;
    }
    after[runs - 1] *= 100;
    struct change change = change_in(DESIGN_BATCHES, runs);
    ck_assert_double_eq(change.before, 1e9);
    ck_assert_double_eq(change.after, after[0]);
    ck_assert_double_eq_tol(1 + change.low, after[0] / before[runs - lead], 1e-6);
    ck_assert_double_eq_tol(1 + change.high, after[lead - 1] / 1e9, 1e-6);
    ck_assert_double_eq_tol(change.p_value, _i ? 252.0 / 15504 : 5.0 / 210, 1e-9);
}

START_TEST(batches_of_any_sizes_hold_the_true_change)
{
    unsigned short seed[3] = { 7, 8, 9 };
    unsigned misses = 0;
    for (int trial = 0; trial < 10 * TRIALS; trial++) {
        for (size_t i = 0; i < MOST_RUNS; i++) {
            before[i] = 1e8 / (0.1 + erand48(seed));
            after[i] = 1.2e8 / (0.1 + erand48(seed));
        }
        struct change change = change_of(
            DESIGN_BATCHES, (struct run_values){ before, LEAST_BATCH_RUNS + nrand48(seed) % 40 },
            (struct run_values){ after, LEAST_BATCH_RUNS + nrand48(seed) % 40 });
        misses += !(change.low <= 0.2 && change.high >= 0.2);
    }
    ck_assert_uint_le(misses, 10 * TRIALS * (100 - CONFIDENCE_PERCENT) / 100);
    ck_assert_uint_gt(misses, 0);
}

/* A neighbour comes and goes, and slows a run by 70%. Now and then a run stalls. */
static void simulate(unsigned short seed[3], double ratio)
{
    bool is_busy = false;
    for (size_t i = 0; i < MOST_RUNS; i++) {
        bool new_first = erand48(seed) < 0.5;
        for (int turn = 0; turn < 2; turn++) {
            is_busy ^= erand48(seed) < 0.25;
            double ns = 1e8 * (is_busy ? 1.7 : 1) * (1 + 0.02 * erand48(seed)) *
                        (erand48(seed) < 0.03 ? 5 : 1);
            if (turn != new_first)
                after[i] = ns * ratio;
            else
                before[i] = ns;
        }
    }
}

static unsigned trials_that_ever_miss(enum design design, double ratio)
{
    unsigned short seed[3] = { 1, 2, 3 };
    unsigned misses = 0;
    for (int trial = 0; trial < TRIALS; trial++) {
        simulate(seed, ratio);
        bool missed = false;
        for (size_t pairs = 1; pairs <= MOST_RUNS && !missed; pairs++) {
            struct change change = change_in(design, pairs);
            missed = change.low > ratio - 1 || change.high < ratio - 1;
        }
        misses += missed;
    }
    return misses;
}

/* The plain test's failure shows that the simulation can tell. */
START_TEST(only_the_test_for_added_pairs_holds_under_repeated_looks)
{
    double ratio = _i ? 1.1 : 1;
    unsigned allowed = TRIALS * (100 - CONFIDENCE_PERCENT) / 100;
    ck_assert_uint_le(trials_that_ever_miss(DESIGN_ADDED_PAIRS, ratio), allowed);
    ck_assert_uint_gt(trials_that_ever_miss(DESIGN_PAIRS, ratio), 3ULL * allowed);
}

START_TEST(a_small_slowdown_shows_through_a_neighbour)
{
    unsigned short seed[3] = { 4, 5, 6 };
    unsigned caught = 0;
    for (int trial = 0; trial < 100; trial++) {
        simulate(seed, 1.025);
        caught += change_in(DESIGN_ADDED_PAIRS, MOST_RUNS).low > 0.01;
    }
    ck_assert_uint_ge(caught, 90);
}

START_TEST(a_function_may_be_absent_from_one_side)
{
    for (size_t i = 0; i < 10; i++) {
        before[i] = 0;
        after[i] = 5000;
    }
    struct change change = change_in(DESIGN_PAIRS, 10);
    ck_assert_double_eq(change.after, 5000);
    ck_assert_double_eq_tol(change.p_value, 1.0 / 1024, 1e-9);

    for (size_t i = 0; i < 5; i++)
        before[i] = 5000;
    ck_assert_double_le(change_in(DESIGN_PAIRS, 10).after, 5001);
}

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, pairs_drop_as_many_ratios_as_the_tables_say, 0, LENGTH_OF(tables));
    tcase_add_loop_test(tests, batches_compare_their_fastest_runs, 0, 2);
    tcase_add_test(tests, batches_of_any_sizes_hold_the_true_change);
    tcase_add_loop_test(tests, only_the_test_for_added_pairs_holds_under_repeated_looks, 0, 2);
    tcase_add_test(tests, a_small_slowdown_shows_through_a_neighbour);
    tcase_add_test(tests, a_function_may_be_absent_from_one_side);
}
