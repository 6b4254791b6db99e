#include "files/version1_settle.h"

#include "base/index_map.h"
#include "base/memory.h"

#include <math.h>

struct account {
    double sum, positive_sum;
    double carry; /* what rounding owes */
};

struct function_accounts {
    struct account self, timed;
    double self_beyond_total_ns;
};

struct subtree {
    uint32_t accounts;
    double measured_ns, settled_ns;
};

static void deposit(struct account *account, double ns)
{
    account->sum += ns;
    account->positive_sum += ns > 0 ? ns : 0;
}

static double withdraw(struct account *account, double ns)
{
    if (ns <= 0 || account->sum <= 0)
        return 0;
    double due = ns * (account->sum / account->positive_sum) + account->carry;
    double whole = due > 0 ? rint(due) : 0;
    account->carry = due - whole;
    return whole;
}

/* Whether two times are the same ticks, summed in different orders. */
static bool are_equal(double a_ns, double b_ns)
{
    return fabs(a_ns - b_ns) <= 0.01 + 1e-12 * fabs(a_ns);
}

/* Samples of the calls that it made may come to more than a call's own measurement. */
static void settle_total(struct measured_times *times, const struct subtree *subtree)
{
    if (!times->recursive && are_equal(times->total_ns, subtree->measured_ns))
        times->total_ns = subtree->settled_ns;
    else
        times->total_ns = fmax(rint(times->total_ns), times->recursive ? 0 : subtree->settled_ns);
}

void settle_times(struct measured_times *times, size_t count)
{
    struct subtree *subtrees = allocate(count, sizeof *subtrees);
    struct function_accounts *accounts = allocate(count, sizeof *accounts);
    struct index_map functions = { 0 };
    for (size_t i = 0; i < count; i++) {
        subtrees[i].accounts = index_map_intern(
            &functions, (struct index_key){ .a = times[i].function }, functions.count);
        deposit(&accounts[subtrees[i].accounts].self, times[i].self_ns);
        deposit(&accounts[subtrees[i].accounts].timed, times[i].timed_ns);
    }
    index_map_free(&functions);

    for (size_t i = count; i-- > 0;) {
        struct subtree *subtree = &subtrees[i];
        struct function_accounts *own = &accounts[subtree->accounts];
        subtree->measured_ns += times[i].self_ns;
        times[i].self_ns = withdraw(&own->self, times[i].self_ns);
        subtree->settled_ns += times[i].self_ns;
        bool all_timed = !times[i].recursive && are_equal(times[i].timed_ns, times[i].total_ns);
        settle_total(&times[i], subtree);
        times[i].timed_ns =
            all_timed ? times[i].total_ns : withdraw(&own->timed, times[i].timed_ns);
        own->self_beyond_total_ns += times[i].self_ns - times[i].total_ns;
        if (times[i].parent != NO_INDEX) {
            subtrees[times[i].parent].measured_ns += subtree->measured_ns;
            subtrees[times[i].parent].settled_ns += subtree->settled_ns;
        }
    }

    /* Samples of a recursive function's inner calls can come to more than those of the outer. */
    for (size_t i = 0; i < count; i++) {
        double *lacking_ns = &accounts[subtrees[i].accounts].self_beyond_total_ns;
        if (*lacking_ns > 0 && times[i].self_ns + times[i].total_ns > 0) {
            times[i].total_ns += *lacking_ns;
            *lacking_ns = 0;
        }
    }
    free(accounts);
    free(subtrees);
}
