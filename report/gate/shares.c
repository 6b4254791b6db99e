#include "gate/shares.h"

#include "gate/stable_names.h"

#include <math.h>

void shares_add(struct shares *shares, const struct profile *profile, uint32_t site,
                const struct figures *figures)
{
    uint32_t index =
        index_map_intern(&shares->by_site, (struct index_key){ .a = site }, shares->sites.count);
    if (index == shares->sites.count)
        ARRAY_PUSH(shares->sites,
                   (struct share){ .site = site, .source = &profile->sites.items[site].source });
    struct share *share = &shares->sites.items[index];
    double runs = (double)shares->run_count, amount = fmax(measure_of(figures, shares->measure), 0);
    share->calls += (double)figures->calls / runs;
    share->bytes += (double)figures->bytes / runs;
    share->amount = measure_is_sum(shares->measure) ? share->amount + amount / runs
                                                    : fmax(share->amount, amount);
}

/* Lines move between builds, and a stripped caller is named by its address, which moves too. So a
   site is known again by as many of these as still agree. */
enum trait { CALLER = 1 << 0, LINE = 1 << 1, CALLS = 1 << 2, BYTES = 1 << 3 };

static struct index_key key_of(const struct share *share, unsigned traits)
{
    uint64_t counts = index_pair(traits & CALLS ? saturating_round(share->calls) : 0,
                                 traits & BYTES ? saturating_round(share->bytes) : 0);
    return (struct index_key){ traits & CALLER ? (uintptr_t)share->caller : 0, counts,
                               traits & LINE ? share->source->line : 0 };
}

static void match_by(struct shares *before, struct shares *after, unsigned traits)
{
    struct index_map lists = { 0 };
    uint32_t *first = allocate(before->sites.count, sizeof *first);
    uint32_t *next = allocate(before->sites.count, sizeof *next);
    for (uint32_t i = before->sites.count; i-- > 0;) {
        if (before->sites.items[i].is_matched)
            continue;
        uint32_t list = index_map_intern(&lists, key_of(&before->sites.items[i], traits), i);
        next[i] = list == i ? NO_INDEX : first[list];
        first[list] = i;
    }
    ARRAY_EACH (share, after->sites) {
        uint32_t list =
            share->is_matched ? NO_INDEX : index_map_find(&lists, key_of(share, traits));
        if (list == NO_INDEX || first[list] == NO_INDEX)
            continue;
        struct share *old = &before->sites.items[first[list]];
        first[list] = next[first[list]];
        share->growth -= old->amount;
        share->is_matched = old->is_matched = true;
    }
    free(first);
    free(next);
    index_map_free(&lists);
}

static void name_callers(struct shares *shares, struct string_pool *names)
{
    ARRAY_EACH (share, shares->sites) {
        share->caller = string_pool_take(names, family_name(share->source->name));
        share->growth = share->amount;
    }
}

const struct share *shares_largest_growth(struct shares *before, struct shares *after)
{
    static const unsigned passes[] = {
        CALLER | LINE | CALLS | BYTES,
        CALLER | CALLS | BYTES,
        CALLER | LINE,
        CALLER | CALLS,
        CALLS | BYTES,
        CALLER,
    };
    struct string_pool names = { 0 };
    name_callers(before, &names);
    name_callers(after, &names);
    for (size_t i = 0; i < LENGTH_OF(passes); i++)
        match_by(before, after, passes[i]);

    struct index_map callers = { 0 };
    double *sums = allocate(before->sites.count + after->sites.count, sizeof *sums);
    ARRAY_EACH (share, after->sites)
        sums[index_map_intern(&callers, index_key_of(share->caller), callers.count)] +=
            share->growth;
    ARRAY_EACH (share, before->sites)
        if (!share->is_matched)
            sums[index_map_intern(&callers, index_key_of(share->caller), callers.count)] -=
                share->amount;

    const struct share *largest = NULL;
    double largest_sum = -INFINITY;
    ARRAY_EACH (share, after->sites) {
        double sum = sums[index_map_find(&callers, index_key_of(share->caller))];
        if (!largest || sum > largest_sum ||
            (sum == largest_sum && share->growth > largest->growth)) {
            largest = share;
            largest_sum = sum;
        }
    }
    free(sums);
    index_map_free(&callers);
    string_pool_free(&names);
    return largest;
}

void shares_free(struct shares *shares)
{
    ARRAY_FREE(shares->sites);
    index_map_free(&shares->by_site);
}
