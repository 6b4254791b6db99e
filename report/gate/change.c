#include "gate/change.h"

#include "base/memory.h"
#include "gate/measure.h"

#include <math.h>

/* Batches give a ratio for every two runs, so larger ones are thinned evenly. */
enum { MOST_BATCH_RUNS = 100 };

#define RISK_AT_EACH_END ((100 - CONFIDENCE_PERCENT) / 200.0)

struct test {
    enum design design;
    size_t before_runs, after_runs;
    size_t ratios;
};

static double chance_of_heads(size_t heads, size_t tosses)
{
    return exp(lgamma((double)tosses + 1) - lgamma((double)heads + 1) -
               lgamma((double)(tosses - heads) + 1) - (double)tosses * M_LN2);
}

/* The chance that no more than `few` of the ratios lie below the true one. */
static double chance_of_so_few(const struct test *test, size_t few)
{
    double ratios = (double)test->ratios;
    if (test->design == DESIGN_BATCHES) {
        double variance = ratios * (double)(test->before_runs + test->after_runs + 1) / 12;
        return erfc((ratios / 2 - (double)few - 0.5) / sqrt(2 * variance)) / 2;
    }
    /* Robbins (1970): in endless tosses of a fair coin, (n + 1) times the chance of the count so
       far ever falls to x with a chance of at most x, which the two ends share equally. */
    if (test->design == DESIGN_ADDED_PAIRS)
        return 2 * few < test->ratios ? (ratios + 1) * chance_of_heads(few, test->ratios) / 2 : 1;
    double chance = 0;
    for (size_t heads = 0; heads <= few; heads++)
        chance += chance_of_heads(heads, test->ratios);
    return chance;
}

static bool gives_interval(const struct test *test)
{
    if (test->design == DESIGN_BATCHES &&
        (test->before_runs < LEAST_BATCH_RUNS || test->after_runs < LEAST_BATCH_RUNS))
        return false;
    return chance_of_so_few(test, 0) <= RISK_AT_EACH_END;
}

static size_t dropped_at_each_end(const struct test *test)
{
    size_t enough = 0, too_many = test->ratios / 2 + 1;
    while (too_many - enough > 1) {
        size_t middle = (enough + too_many) / 2;
        *(chance_of_so_few(test, middle) <= RISK_AT_EACH_END ? &enough : &too_many) = middle;
    }
    return enough;
}

static size_t smaller(size_t a, size_t b)
{
    return a < b ? a : b;
}

/* A fixed number of pairs that is too small for the sign test still makes two batches. */
static struct test test_for(enum design design, size_t before_runs, size_t after_runs)
{
    size_t pairs = smaller(before_runs, after_runs);
    struct test test = { design, pairs, pairs, pairs };
    if (design == DESIGN_ADDED_PAIRS || (design == DESIGN_PAIRS && gives_interval(&test)))
        return test;
    before_runs = smaller(before_runs, MOST_BATCH_RUNS);
    after_runs = smaller(after_runs, MOST_BATCH_RUNS);
    return (struct test){ DESIGN_BATCHES, before_runs, after_runs, before_runs * after_runs };
}

/* One is added to each figure, so that a function may be absent from a run. */
static double *sorted_ratios(const struct test *test, struct run_values before,
                             struct run_values after)
{
    double *ratios = allocate(test->ratios, sizeof *ratios);
    for (size_t i = 0; i < test->ratios; i++) {
        size_t old = i, new = i;
        if (test->design == DESIGN_BATCHES) {
            old = i / test->after_runs * before.count / test->before_runs;
            new = i % test->after_runs *after.count / test->after_runs;
        }
        ratios[i] = (after.values[new] + 1) / (before.values[old] + 1);
    }
    sort_values(ratios, test->ratios);
    return ratios;
}

struct change change_of(enum design design, struct run_values before, struct run_values after)
{
    struct test test = test_for(design, before.count, after.count);
    double *ratios = sorted_ratios(&test, before, after);
    double middle = sqrt(ratios[(test.ratios - 1) / 2] * ratios[test.ratios / 2]);
    double median = spread_of(before.values, before.count).median;
    struct change change = { median, fmax(round((median + 1) * middle - 1), 0), NAN, NAN, NAN };
    if (gives_interval(&test)) {
        size_t dropped = dropped_at_each_end(&test), not_above = 0;
        while (not_above < test.ratios && ratios[not_above] <= 1)
            not_above++;
        change.low = ratios[dropped] - 1;
        change.high = ratios[test.ratios - 1 - dropped] - 1;
        change.p_value = fmin(chance_of_so_few(&test, not_above), 1);
    }
    free(ratios);
    return change;
}
