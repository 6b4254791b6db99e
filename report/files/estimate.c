#include "files/estimate.h"

#include "base/index_map.h"
#include "base/memory.h"
#include "common/recording.h"

#include <math.h>

/* With fewer samples, a context's estimate yields to those of the calls that it made. */
enum { TRUSTED_SAMPLES = 32 };

/* Of the untimed calls in a context's own time, the shares that fit there. */
struct fit {
    double sure, doubtful;
};

/* Own times, which hold those of the untimed calls inside. */
struct account {
    double timed_ns, untimed_ns;
    double sure_ns;      /* of untimed_ns */
    double preempted_ns; /* no room for untimed calls, whose estimates leave preemption out */
    struct charge children;
    struct fit fit;
    double subtree_ns;
    bool has_folded_calls, is_below_folded;
};

struct pooled {
    double calls, ns;
};

static bool is_charged_to_parent(const struct context_sums *sums)
{
    return sums->parent != NO_INDEX && !(sums->flags & REC_CONTEXT_RECURSION);
}

/* Calls since the latest sample have none to stand for them. Where they are many, the context has
   had few samples, and the function's other contexts know better than its cold first calls. */
static double mean_of_the_rest(const struct context_sums *sums, double rest_calls,
                               const struct pooled *function)
{
    if (sums->skipped_calls >= rest_calls)
        return sums->skipped_ns / sums->skipped_calls;
    double own_ns = (sums->own_ns + sums->skipped_ns) / (sums->timed_calls + sums->skipped_calls);
    return function->calls > 0 ? fmin(own_ns, function->ns / function->calls) : own_ns;
}

/* The start and the end of a call overlap with the stubs around it, as far as it has any. */
static double inside_ns(const struct context_sums *sums, const struct call_costs *costs)
{
    double shown_ns =
        (sums->own_ns + sums->skipped_ns) / fmax(sums->timed_calls + sums->skipped_calls, 1);
    return costs->inside -
           fmin(fmax(shown_ns - costs->inside, 0), fmin(costs->hidden, costs->inside));
}

static void open_accounts(const struct context_sums *sums, size_t count,
                          const struct call_costs *costs, struct account *accounts,
                          struct context_times *times)
{
    struct index_map functions = { 0 };
    struct pooled *pools = allocate(count, sizeof *pools);
    uint32_t *pool_of = allocate(count, sizeof *pool_of);
    for (size_t i = 0; i < count; i++) {
        pool_of[i] = index_map_intern(&functions, (struct index_key){ .a = sums[i].function },
                                      functions.count);
        pools[pool_of[i]].calls += sums[i].skipped_calls;
        pools[pool_of[i]].ns += sums[i].skipped_ns;
    }
    for (size_t i = 0; i < count; i++) {
        const struct context_sums *own = &sums[i];
        double untimed = fmax(own->calls - own->timed_calls - own->unfinished_calls, 0);
        double rest = untimed - own->skipped_calls;
        times[i].untimed_calls = untimed;
        /* One is just a call whose record is being updated. */
        times[i].is_estimate = own->timed_calls > 0 && (untimed > 1 || own->skipped_calls > 0);
        times[i].inside_ns = inside_ns(own, costs);
        accounts[i].timed_ns = own->own_ns - own->timed_calls * times[i].inside_ns;
        accounts[i].preempted_ns = fmin(fmax(own->preempted_ns, 0), fmax(accounts[i].timed_ns, 0));
        accounts[i].timed_ns -= accounts[i].preempted_ns;
        accounts[i].children = own->nested;
        if (times[i].is_estimate)
            accounts[i].untimed_ns =
                fmax(own->skipped_ns - untimed * times[i].inside_ns +
                         (rest != 0 ? rest * mean_of_the_rest(own, rest, &pools[pool_of[i]]) : 0),
                     0);
    }
    index_map_free(&functions);
    free(pool_of);
    free(pools);
}

static double untimed_and_cost_ns(const struct charge *charge)
{
    return charge->untimed_ns + charge->untimed_cost_ns;
}

/* A sample runs with colder caches than the rest, and may read long by half of what timing takes.
 */
static double sure_part_ns(const struct call_costs *costs, double ns, double calls, double samples)
{
    return fmax(ns - ns / sqrt(fmax(samples, 1)) - calls * costs->inside / 2, 0);
}

/* An estimate grows to hold its children's sure time, or all of it if its own samples are few. */
static void make_room(const struct context_sums *sums, const struct call_costs *costs,
                      double untimed_calls, struct account *account)
{
    const struct charge *children = &account->children;

    account->sure_ns =
        fmax(sure_part_ns(costs, account->untimed_ns, untimed_calls, sums->timed_calls),
             children->sure_ns - account->timed_ns);
    account->untimed_ns = fmax(account->untimed_ns, account->sure_ns);
    if (sums->timed_calls < TRUSTED_SAMPLES)
        account->untimed_ns =
            fmax(account->untimed_ns, untimed_and_cost_ns(children) - account->timed_ns);
}

static void charge_parents(const struct context_sums *sums, size_t count,
                           const struct call_costs *costs, struct account *accounts,
                           const struct context_times *times)
{
    for (size_t i = count; i-- > 0;) {
        struct account *own = &accounts[i];
        if (times[i].is_estimate)
            make_room(&sums[i], costs, times[i].untimed_calls, own);
        if (!is_charged_to_parent(&sums[i]))
            continue;
        struct charge *charge = &accounts[sums[i].parent].children;
        charge->untimed_ns += own->untimed_ns;
        charge->sure_ns += own->sure_ns;
        charge->untimed_cost_ns +=
            times[i].untimed_calls *
            (sums[i].is_leaf ? costs->leaf : costs->framed + sums[i].is_observed * costs->observed);
        charge->timed_cost_ns += sums[i].timed_calls * costs->outside;
    }
}

static double fitted_ns(struct fit fit, double untimed_ns, double sure_ns)
{
    return fit.sure * sure_ns + fit.doubtful * (untimed_ns - sure_ns);
}

static double share_of(double part, double whole)
{
    return part < whole ? fmax(part, 0) / whole : 1;
}

/* An estimate is bounded by what was measured around it. Where the children ask for too much, the
   cost that may have run in their shadow gives way first, then the other cost and their doubtful
   time alike, and their sure time last. Returns the cost that fitted. */
static double fit_children(struct account *account, struct fit outer,
                           const struct call_costs *costs, struct context_times *times)
{
    const struct charge *children = &account->children;
    double own_ns =
        fmax(account->timed_ns + fitted_ns(outer, account->untimed_ns, account->sure_ns), 0);
    double left_ns = fmax(own_ns - children->timed_cost_ns, 0),
           asked_ns = untimed_and_cost_ns(children);
    /* The longer the calls, the more they can hide. */
    double shadowed_ns = children->untimed_cost_ns * costs->shadowed_share *
                         share_of(children->untimed_ns, asked_ns);

    account->fit.sure = share_of(left_ns, children->sure_ns);
    account->fit.doubtful =
        share_of(left_ns - children->sure_ns, asked_ns - shadowed_ns - children->sure_ns);
    double running_ns = fmax(left_ns - asked_ns, 0);
    times->self_ns = running_ns + account->preempted_ns;
    return own_ns - running_ns - fitted_ns(account->fit, children->untimed_ns, children->sure_ns);
}

/* A folded context's callers are many, so its doubtful time gets their mean share in the known
 * tree. */
static double fit_all(const struct context_sums *sums, size_t count, const struct call_costs *costs,
                      struct account *accounts, struct context_times *times)
{
    double cost_ns = 0, asked_ns = 0, granted_ns = 0;
    for (int below_folded = 0; below_folded <= 1; below_folded++) {
        struct fit folded = { 1, share_of(granted_ns, asked_ns) };
        for (size_t i = 0; i < count; i++) {
            uint32_t parent = sums[i].parent;
            accounts[i].is_below_folded =
                parent == NO_INDEX ? i > 0 : accounts[parent].is_below_folded;
            if (accounts[i].is_below_folded != below_folded)
                continue;
            cost_ns += fit_children(
                &accounts[i], parent == NO_INDEX ? folded : accounts[parent].fit, costs, &times[i]);
            asked_ns += sums[i].nested.untimed_ns;
            granted_ns += sums[i].nested.untimed_ns * accounts[i].fit.doubtful;
        }
    }
    return cost_ns;
}

/* Recursive and folded calls are fitted only roughly, so the sum may still be too much. The
   program's own code gives way first, then estimates, and measured times last. */
static void fit_thread(size_t count, double root_preempted_ns, struct context_times *times)
{
    double thread_ns = fmax(times[0].total_ns - root_preempted_ns, 0), sum_ns[2] = { 0 };
    for (size_t i = 1; i < count; i++)
        sum_ns[times[i].is_estimate] += times[i].self_ns;
    times[0].self_ns = times[0].total_ns - fmin(sum_ns[0] + sum_ns[1], thread_ns);
    double room_ns[2] = { thread_ns, fmax(thread_ns - sum_ns[0], 0) };
    for (size_t i = 1; i < count; i++)
        if (sum_ns[times[i].is_estimate] > room_ns[times[i].is_estimate])
            times[i].self_ns *= room_ns[times[i].is_estimate] / sum_ns[times[i].is_estimate];
}

/* A total is the sum of the self times below it. Where the tree lacks some of those, the calls'
   own durations stand in, less the thread's usual part of cost. */
static void add_up_totals(const struct context_sums *sums, size_t count, double true_share,
                          struct account *accounts, struct context_times *times)
{
    for (size_t i = count; i-- > 1;) {
        const struct context_sums *own = &sums[i];
        struct account *account = &accounts[i];
        double shown_ns =
            own->total_ns - (own->timed_calls + own->skipped_calls) * times[i].inside_ns;
        account->has_folded_calls |= own->flags & REC_CONTEXT_FOLDED_CALLS;
        account->subtree_ns += times[i].self_ns;
        if (account->has_folded_calls)
            account->subtree_ns =
                fmax(account->subtree_ns,
                     own->flags & REC_CONTEXT_RECURSION ? 0 : shown_ns * true_share);
        times[i].is_nested =
            (own->flags & REC_CONTEXT_RECURSION) ||
            (account->is_below_folded && !own->is_leaf && own->total_ns < own->own_ns / 2);
        if (own->parent != NO_INDEX) {
            accounts[own->parent].subtree_ns += account->subtree_ns;
            accounts[own->parent].has_folded_calls |= account->has_folded_calls;
        }
    }
    for (size_t i = 1; i < count; i++)
        times[i].total_ns = fmin(accounts[i].subtree_ns,
                                 times[sums[i].parent == NO_INDEX ? 0 : sums[i].parent].total_ns);
}

double estimate_times(const struct context_sums *sums, size_t count, const struct call_costs *costs,
                      struct context_times *times)
{
    struct account *accounts = allocate(count, sizeof *accounts);
    double shown_ns = 0, cost_ns = 0;

    open_accounts(sums, count, costs, accounts, times);
    charge_parents(sums, count, costs, accounts, times);
    for (size_t i = 0; i < count; i++) {
        shown_ns += fmax(sums[i].own_ns, 0);
        cost_ns += fmin(sums[i].timed_calls * times[i].inside_ns, fmax(sums[i].own_ns, 0));
    }
    cost_ns = fmin(cost_ns + fit_all(sums, count, costs, accounts, times), shown_ns);
    times[0].total_ns = shown_ns - cost_ns;
    fit_thread(count, accounts[0].preempted_ns, times);
    add_up_totals(sums, count, shown_ns > 0 ? times[0].total_ns / shown_ns : 1, accounts, times);
    free(accounts);
    return cost_ns;
}
