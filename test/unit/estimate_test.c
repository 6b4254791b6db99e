/* Times from plain sums: known cases, and what must hold for any tree. */
#include "base/index_map.h"
#include "common/recording.h"
#include "files/estimate.h"
#include "unit.h"

#include <stdlib.h>

enum { MOST_CONTEXTS = 40, TREES = 500 };

static const struct call_costs costs = {
    .inside = 10, .outside = 5, .framed = 2, .observed = 1, .leaf = 1
};

/* A thousand calls from the root, of which ten were timed. */
static struct context_sums sampled_leaf(double call_ns)
{
    double shown_ns = call_ns + costs.inside;
    return (struct context_sums){ .is_leaf = true,
                                  .calls = 1000,
                                  .timed_calls = 10,
                                  .skipped_calls = 990,
                                  .own_ns = 10 * shown_ns,
                                  .skipped_ns = 990 * shown_ns,
                                  .total_ns = 1000 * shown_ns };
}

static struct context_sums root_with(double own_ns)
{
    return (struct context_sums){ .parent = NO_INDEX, .function = NO_INDEX, .own_ns = own_ns };
}

START_TEST(untimed_calls_move_from_the_caller_and_the_cost_goes)
{
    double own_code_ns = 7000;
    struct context_sums sums[] = {
        root_with(own_code_ns + 990 * (20 + costs.leaf) + 10 * costs.outside), sampled_leaf(20)
    };
    struct context_times times[2] = { 0 };

    double cost_ns = estimate_times(sums, 2, &costs, times);
    ck_assert(times[1].is_estimate);
    ck_assert_double_eq_tol(times[1].total_ns, 1000 * 20, 1e-3);
    ck_assert_double_eq_tol(times[0].self_ns, own_code_ns, 1e-3);
    ck_assert_double_eq_tol(cost_ns, 990 * costs.leaf + 10 * (costs.inside + costs.outside), 1e-3);
}

START_TEST(preemption_makes_no_room_for_an_estimate)
{
    struct context_sums quiet[] = { root_with(5000), sampled_leaf(20) };
    struct context_sums busy[] = { root_with(5000 + 1e6), sampled_leaf(20) };
    struct context_times quiet_times[2] = { 0 }, busy_times[2] = { 0 };
    busy[0].preempted_ns = 1e6;

    estimate_times(quiet, 2, &costs, quiet_times);
    estimate_times(busy, 2, &costs, busy_times);
    ck_assert_double_lt(quiet_times[1].total_ns, 1000 * 20 / 2.0);
    ck_assert_double_eq_tol(busy_times[1].total_ns, quiet_times[1].total_ns, 1e-3);
    ck_assert_double_eq_tol(busy_times[0].total_ns, quiet_times[0].total_ns + 1e6, 1e-3);
}

/* The calls alone fill their caller, so either they read long or they hid the stubs. */
START_TEST(a_loop_may_hide_the_cost_but_scattered_calls_pay_some)
{
    struct context_sums sums[] = { root_with(990 * 20 + 10 * costs.outside), sampled_leaf(20) };
    struct context_times scattered[2] = { 0 }, looping[2] = { 0 };
    struct call_costs in_a_loop = costs;
    in_a_loop.shadowed_share = 1;

    estimate_times(sums, 2, &costs, scattered);
    estimate_times(sums, 2, &in_a_loop, looping);
    ck_assert_double_lt(scattered[1].total_ns, 1000 * 20 - 990 * costs.leaf / 2);
    ck_assert_double_gt(scattered[1].total_ns, 1000 * 20 - 990 * costs.leaf);
    ck_assert_double_eq_tol(looping[1].total_ns, 1000 * 20, 990 * costs.leaf / 10);
}

START_TEST(tiny_calls_that_read_long_take_little_from_a_long_one)
{
    struct context_sums sums[] = { root_with(990 * 300 + 1e5), sampled_leaf(300), sampled_leaf(4) };
    struct context_times times[3] = { 0 };
    sums[1].timed_calls = 1000;
    sums[1].own_ns *= 100;
    sums[1].calls = 1990;
    sums[2].function = 1;
    sums[2].calls = sums[2].skipped_calls = 99000;
    sums[2].skipped_ns *= 100;

    estimate_times(sums, 3, &costs, times);
    ck_assert_double_gt(times[1].total_ns, 0.97 * 1990 * 300);
    ck_assert_double_lt(times[2].total_ns, 99000 * 1.0);
}

static unsigned below(unsigned *seed, unsigned limit)
{
    return (unsigned)rand_r(seed) % limit;
}

static struct context_sums random_context(unsigned *seed, uint32_t index)
{
    struct context_sums sums = { .parent = below(seed, index), .function = below(seed, 8) };
    if (below(seed, 8) == 0) {
        sums.parent = NO_INDEX;
        sums.flags = REC_CONTEXT_FOLDED;
    } else if (below(seed, 4) == 0) {
        sums.flags = below(seed, 2) ? REC_CONTEXT_RECURSION : REC_CONTEXT_FOLDED_CALLS;
    }
    sums.is_leaf = below(seed, 2);
    sums.timed_calls = 1 + below(seed, 100);
    sums.skipped_calls = below(seed, 2) * below(seed, 10000);
    sums.calls = sums.timed_calls + sums.skipped_calls + below(seed, 100);
    sums.own_ns = sums.timed_calls * below(seed, 1U << below(seed, 16));
    sums.skipped_ns = sums.skipped_calls * below(seed, 1U << below(seed, 16));
    sums.total_ns = (sums.own_ns + sums.skipped_ns) * (1 + below(seed, 3));
    sums.preempted_ns = below(seed, 4) ? 0 : below(seed, 100000);
    return sums;
}

START_TEST(no_tree_gives_an_impossible_figure)
{
    for (unsigned tree = 0; tree < TREES; tree++) {
        unsigned seed = tree;
        uint32_t count = 1 + below(&seed, MOST_CONTEXTS);
        struct context_sums sums[MOST_CONTEXTS] = { root_with(below(&seed, 1U << (tree % 28))) };
        struct context_times times[MOST_CONTEXTS] = { 0 };
        double elapsed_ns = sums[0].own_ns, self_ns = 0;
        for (uint32_t i = 1; i < count; i++) {
            sums[i] = random_context(&seed, i);
            elapsed_ns += sums[i].own_ns;
        }

        double cost_ns = estimate_times(sums, count, &costs, times);
        ck_assert_double_eq_tol(times[0].total_ns + cost_ns, elapsed_ns, 1e-3);
        ck_assert_double_ge(cost_ns, -1e-3);
        for (uint32_t i = 0; i < count; i++) {
            uint32_t parent = sums[i].parent == NO_INDEX ? 0 : sums[i].parent;
            ck_assert_msg(times[i].self_ns >= 0 && times[i].total_ns >= 0 &&
                              times[i].total_ns <= times[parent].total_ns,
                          "tree %u, context %u", tree, i);
            self_ns += times[i].self_ns;
        }
        ck_assert_double_le(self_ns, times[0].total_ns + 1e-3);
    }
}

void add_tests(TCase *tests)
{
    tcase_add_test(tests, untimed_calls_move_from_the_caller_and_the_cost_goes);
    tcase_add_test(tests, preemption_makes_no_room_for_an_estimate);
    tcase_add_test(tests, a_loop_may_hide_the_cost_but_scattered_calls_pay_some);
    tcase_add_test(tests, tiny_calls_that_read_long_take_little_from_a_long_one);
    tcase_add_test(tests, no_tree_gives_an_impossible_figure);
}
