#include "gate/change.h"

#include "base/memory.h"
#include "gate/measure.h"

#include <math.h>
#include <string.h>

#define RISK_AT_EACH_END ((100 - CONFIDENCE_PERCENT) / 200.0)

/* One is added to each figure, so that a function may be absent from a run. */
static double ratio_of(double after, double before)
{
    return (after + 1) / (before + 1);
}

static double chance_of_heads(size_t heads, size_t tosses)
{
    return exp(lgamma((double)tosses + 1) - lgamma((double)heads + 1) -
               lgamma((double)(tosses - heads) + 1) - (double)tosses * M_LN2);
}

/* The chance that no more than `few` of the pairs' ratios lie below the true one. */
static double chance_of_so_few(enum design design, size_t few, size_t pairs)
{
    /* Robbins (1970): in endless tosses of a fair coin, (n + 1) times the chance of the count so
       far ever falls to x with a chance of at most x, which the two ends share equally. */
    if (design == DESIGN_ADDED_PAIRS)
        return 2 * few < pairs ? ((double)pairs + 1) * chance_of_heads(few, pairs) / 2 : 1;
    double chance = 0;
    for (size_t heads = 0; heads <= few; heads++)
        chance += chance_of_heads(heads, pairs);
    return chance;
}

static size_t dropped_at_each_end(enum design design, size_t pairs)
{
    size_t enough = 0, too_many = pairs / 2 + 1;
    while (too_many - enough > 1) {
        size_t middle = (enough + too_many) / 2;
        *(chance_of_so_few(design, middle, pairs) <= RISK_AT_EACH_END ? &enough : &too_many) =
            middle;
    }
    return enough;
}

static struct change change_in_pairs(enum design design, const double *before, const double *after,
                                     size_t pairs)
{
    double *ratios = allocate(pairs, sizeof *ratios);
    size_t not_above = 0;
    for (size_t i = 0; i < pairs; i++) {
        ratios[i] = ratio_of(after[i], before[i]);
        not_above += ratios[i] <= 1;
    }
    sort_values(ratios, pairs);
    /* Of two, the harmonic mean: one is vast if a function is absent from half of the old runs. */
    double middle = 2 / (1 / ratios[(pairs - 1) / 2] + 1 / ratios[pairs / 2]);
    double median = spread_of(before, pairs).median;
    struct change change = { median, fmax(round((median + 1) * middle - 1), 0), NAN, NAN, NAN };
    if (chance_of_so_few(design, 0, pairs) <= RISK_AT_EACH_END) {
        size_t dropped = dropped_at_each_end(design, pairs);
        change.low = ratios[dropped] - 1;
        change.high = ratios[pairs - 1 - dropped] - 1;
        change.p_value = fmin(chance_of_so_few(design, not_above, pairs), 1);
    }
    free(ratios);
    return change;
}

/* The chance that the `lead` fastest of all runs are of the batch that has `runs` of them. */
static double chance_of_lead(size_t lead, size_t runs, size_t other_runs)
{
    double chance = 1;
    for (size_t i = 0; i < lead; i++)
        chance *= (double)(runs - i) / (double)(runs + other_runs - i);
    return chance;
}

/* With LEAST_BATCH_RUNS a side there is one. */
static size_t least_unlikely_lead(size_t runs, size_t other_runs)
{
    size_t lead = 1;
    while (chance_of_lead(lead, runs, other_runs) > RISK_AT_EACH_END)
        lead++;
    return lead;
}

static double *sorted_copy(struct run_values runs)
{
    double *copy = allocate(runs.count, sizeof *copy);
    sort_values(memcpy(copy, runs.values, runs.count * sizeof *copy), runs.count);
    return copy;
}

static struct change change_between_batches(struct run_values before, struct run_values after)
{
    double *old = sorted_copy(before), *new = sorted_copy(after);
    struct change change = { old[0], new[0], NAN, NAN, NAN };
    if (before.count >= LEAST_BATCH_RUNS && after.count >= LEAST_BATCH_RUNS) {
        size_t lead = 0;
        while (lead < before.count && old[lead] < new[0])
            lead++;
        change.low = ratio_of(new[0], old[least_unlikely_lead(before.count, after.count) - 1]) - 1;
        change.high = ratio_of(new[least_unlikely_lead(after.count, before.count) - 1], old[0]) - 1;
        change.p_value = chance_of_lead(lead, before.count, after.count);
    }
    free(old);
    free(new);
    return change;
}

/* A fixed number of pairs that is too small for the sign test still makes two batches. */
struct change change_of(enum design design, struct run_values before, struct run_values after)
{
    size_t pairs = before.count < after.count ? before.count : after.count;
    if (design == DESIGN_BATCHES || (design == DESIGN_PAIRS && pairs < LEAST_PAIRS))
        return change_between_batches(before, after);
    return change_in_pairs(design, before.values, after.values, pairs);
}
