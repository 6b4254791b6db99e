#include "gate/blame.h"

#include "gate/stable_names.h"
#include "profile/rows.h"

#include <math.h>

/* One site's calls of one function. */
struct share {
    uint32_t next; /* of the same function; NO_INDEX at the end */
    const struct site_source *source;
    const struct figures *figures;
};

struct shares {
    const struct tallies *tallies;
    struct rows rows;
    struct share *items;
    uint32_t *first; /* for each tally */
};

struct caller {
    double calls[2], amounts[2]; /* for one run, before and after */
    const struct site_source *source;
    double source_weight;
};

enum { BEFORE, AFTER };

struct callers {
    ARRAY(struct caller) callers;
    struct index_map by_name, earlier_sites;
    struct string_pool names;
};

static struct shares shares_of(const struct tallies *tallies)
{
    struct shares shares = { .tallies = tallies };
    if (!tallies)
        return shares;
    shares.rows = rows_group(tallies->profile, BY_SITE, tallies->selected);
    shares.items = allocate(shares.rows.count, sizeof *shares.items);
    shares.first = allocate(tallies->tallies.count, sizeof *shares.first);
    for (size_t i = 0; i < tallies->tallies.count; i++)
        shares.first[i] = NO_INDEX;
    for (size_t i = 0; i < shares.rows.count; i++) {
        const struct row *row = &shares.rows.items[i];
        uint32_t *first = &shares.first[tallies->tally_of_function[row->function]];
        shares.items[i] = (struct share){ *first, &tallies->profile->sites.items[row->site].source,
                                          &row->figures };
        *first = i;
    }
    return shares;
}

static void shares_free(struct shares *shares)
{
    rows_free(&shares->rows);
    free(shares->items);
    free(shares->first);
}

static uint32_t caller_named(struct callers *callers, const char *name)
{
    const char *stable = string_pool_take(&callers->names, family_name(name));
    uint32_t index =
        index_map_intern(&callers->by_name, index_key_of(stable), callers->callers.count);
    if (index == callers->callers.count)
        ARRAY_PUSH(callers->callers, (struct caller){ .source_weight = -INFINITY });
    return index;
}

/* Sums are shared out among the runs; a latency is not. */
static double amount_of(const struct figures *figures, enum measure measure, size_t run_count)
{
    double amount = measure_of(figures, measure);
    return isnan(amount) ? 0 : measure_is_sum(measure) ? amount / (double)run_count : amount;
}

/* Lines move between builds, so a site is taken to be an old one if it makes as many calls as one
   of its caller's did. It is pointed to only if the caller has no other. */
static void add_shares(struct callers *callers, const struct shares *shares, uint32_t tally,
                       enum measure measure, int side)
{
    if (!shares->first || tally == NO_INDEX)
        return;
    for (uint32_t i = shares->first[tally]; i != NO_INDEX; i = shares->items[i].next) {
        const struct share *share = &shares->items[i];
        double calls = amount_of(share->figures, MEASURE_CALLS, shares->tallies->run_count);
        double amount = amount_of(share->figures, measure, shares->tallies->run_count);
        uint32_t index = caller_named(callers, share->source->name);
        struct caller *caller = &callers->callers.items[index];
        caller->calls[side] += calls;
        caller->amounts[side] = measure_is_sum(measure) ? caller->amounts[side] + amount
                                                        : fmax(caller->amounts[side], amount);

        struct index_key site = { saturating_round(calls), 0, index };
        if (side == BEFORE) {
            index_map_intern(&callers->earlier_sites, site, 0);
            continue;
        }
        bool unchanged =
            measure == MEASURE_CALLS && index_map_find(&callers->earlier_sites, site) != NO_INDEX;
        double weight = unchanged ? -1 / (amount + 1) : amount;
        if (weight > caller->source_weight) {
            caller->source = share->source;
            caller->source_weight = weight;
        }
    }
}

/* A stripped caller is named by its address, which a rebuild changes. So a new caller is taken to
   be a vanished one that made as many calls. */
static void join_renamed(struct callers *callers)
{
    struct index_map vanished = { 0 };
    struct caller *items = callers->callers.items;
    for (size_t i = 0; i < callers->callers.count; i++) {
        struct caller *caller = &items[i];
        struct index_key key = { saturating_round(caller->calls[caller->source ? AFTER : BEFORE]),
                                 0, 0 };
        if (!caller->source) {
            index_map_intern(&vanished, key, i);
        } else if (caller->calls[BEFORE] == 0) {
            uint32_t found = index_map_find(&vanished, key);
            if (found != NO_INDEX) {
                caller->amounts[BEFORE] = items[found].amounts[BEFORE];
                items[found].amounts[BEFORE] = 0;
            }
        }
    }
    index_map_free(&vanished);
}

static const struct site_source *responsible_for(const struct finding *finding,
                                                 const struct shares *before,
                                                 const struct shares *after)
{
    struct callers callers = { 0 };
    add_shares(&callers, before, finding->baseline_tally, finding->measure, BEFORE);
    add_shares(&callers, after, finding->tally, finding->measure, AFTER);
    join_renamed(&callers);

    const struct site_source *responsible = NULL;
    double most = -INFINITY;
    ARRAY_EACH (caller, callers.callers) {
        double growth = caller->amounts[AFTER] - caller->amounts[BEFORE];
        if (caller->source && growth > most) {
            responsible = caller->source;
            most = growth;
        }
    }
    ARRAY_FREE(callers.callers);
    index_map_free(&callers.by_name);
    index_map_free(&callers.earlier_sites);
    string_pool_free(&callers.names);
    return responsible;
}

void blame_callers(struct verdict *verdict, size_t first_finding, const struct tallies *before,
                   const struct tallies *after)
{
    struct shares before_shares = shares_of(before), after_shares = shares_of(after);
    for (size_t i = first_finding; i < verdict->findings.count; i++) {
        struct finding *finding = &verdict->findings.items[i];
        if (finding_fails(finding))
            finding->caller = responsible_for(finding, &before_shares, &after_shares);
    }
    shares_free(&before_shares);
    shares_free(&after_shares);
}
