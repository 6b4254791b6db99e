#include "gate/rank_test.h"

#include "base/memory.h"
#include "gate/measure.h"

#include <math.h>
#include <string.h>

enum {
    MOST_RUNS_TO_ENUMERATE = 16, /* at most 12,870 splits */
    SAMPLED_SPLITS = 10000,
};

/* A core whose sibling is busy runs some code nearly twice as slowly, which scatters runs into
   clusters. Each ranking compares only runs within its factor of each other. */
static const double cluster_factors[] = { INFINITY, 1.5, 1.3 };

/* Which runs are taken as the second group. */
struct split {
    size_t run_count, second_runs;
    bool *in_second;
    bool is_paired;
    double *grouped_ns; /* room for a function's times in the order of the groups */
};

struct timed_run {
    double ns;
    size_t run;
};

struct evidence {
    double strength;  /* 1 if the groups do not overlap; -INFINITY if the growth does not matter */
    double margin_ns; /* breaks ties: the growth, and any gap between the groups */
};

struct ranking {
    int64_t *scores; /* for each run: how many runs were faster, less how many were slower */
    double scale;
};

struct contender {
    struct rank_series *series;
    struct ranking rankings[(1 + RANK_TEST_OTHER_MEASURES) * LENGTH_OF(cluster_factors)];
    size_t ranking_count;
    struct evidence observed;
    size_t rivals; /* splits in which it, or a weaker contender, shows as much evidence */
};

static int compare_timed_runs(const void *left, const void *right)
{
    const struct timed_run *a = left, *b = right;
    return (a->ns > b->ns) - (a->ns < b->ns);
}

static struct timed_run *sort_runs(const double *ns, size_t run_count)
{
    struct timed_run *sorted = allocate(run_count, sizeof *sorted);
    for (size_t run = 0; run < run_count; run++)
        sorted[run] = (struct timed_run){ ns[run], run };
    qsort(sorted, run_count, sizeof *sorted, compare_timed_runs);
    return sorted;
}

static struct ranking rank_runs(const struct timed_run *sorted, const struct split *split,
                                double factor)
{
    bool within_clusters = isfinite(factor);
    size_t count = split->run_count;
    struct ranking ranking = { allocate(count, sizeof *ranking.scores), 0 };
    /* The faster runs are [first, tied), and the slower ones [above, end). */
    size_t first = 0, tied = 0, above = 0, end = within_clusters ? 0 : count;
    double squares = 0;
    for (size_t i = 0; i < count; i++) {
        double ns = sorted[i].ns;
        while (within_clusters && sorted[first].ns * factor < ns)
            first++;
        while (sorted[tied].ns < ns)
            tied++;
        while (above < count && sorted[above].ns <= ns)
            above++;
        while (end < count && sorted[end].ns <= ns * factor)
            end++;
        int64_t score = (int64_t)(tied - first) - (int64_t)(end - above);
        ranking.scores[sorted[i].run] = score;
        squares += (double)score * (double)score;
    }

    /* Sums within clusters are scaled to vary as much as plain rank sums do. */
    double n = (double)count, plain_squares = n * (n * n - 1) / 3;
    ranking.scale = (double)split->second_runs * (double)(count - split->second_runs);
    if (within_clusters && squares > 0)
        ranking.scale *= sqrt(squares / plain_squares);
    return ranking;
}

static void add_rankings(struct contender *contender, const double *ns, const struct split *split)
{
    struct timed_run *sorted = sort_runs(ns, split->run_count);
    for (size_t i = 0; i < LENGTH_OF(cluster_factors); i++)
        contender->rankings[contender->ranking_count++] =
            rank_runs(sorted, split, cluster_factors[i]);
    free(sorted);
}

/* Most splits show none that matters, and get 0 without a sort. */
static struct growth growth_under(const struct split *split, const double *ns,
                                  struct growth_limit limit)
{
    struct run_groups groups = { split->run_count - split->second_runs, split->second_runs,
                                 split->is_paired };
    size_t next[] = { 0, groups.first_runs };
    for (size_t run = 0; run < split->run_count; run++)
        split->grouped_ns[next[split->in_second[run]]++] = ns[run];
    return growth_may_matter(groups, split->grouped_ns, limit)
               ? growth_of(groups, split->grouped_ns)
               : (struct growth){ 0, 0 };
}

/* From the first group's slowest run to the second's fastest; 0 if they overlap. */
static double gap_ns(const double *ns, const struct split *split)
{
    double slowest = 0, fastest = ns ? INFINITY : 0;
    for (size_t run = 0; ns && run < split->run_count; run++) {
        if (split->in_second[run])
            fastest = fmin(fastest, ns[run]);
        else
            slowest = fmax(slowest, ns[run]);
    }
    return fmax(0, fastest - slowest);
}

static double widest_gap_ns(const struct rank_series *series, const struct split *split)
{
    double widest_ns = gap_ns(series->time_ns, split);
    for (size_t i = 0; i < RANK_TEST_OTHER_MEASURES; i++)
        widest_ns = fmax(widest_ns, gap_ns(series->other_ns[i], split));
    return widest_ns;
}

static struct evidence evidence_of(const struct contender *contender, const struct split *split,
                                   struct growth_limit limit)
{
    const struct rank_series *series = contender->series;
    struct growth growth = growth_under(split, series->time_ns, limit);
    struct evidence evidence = { -INFINITY, 0 };
    if (!growth_matters(limit, growth))
        return evidence;

    for (size_t i = 0; i < contender->ranking_count; i++) {
        const struct ranking *ranking = &contender->rankings[i];
        int64_t sum = 0;
        for (size_t run = 0; run < split->run_count; run++)
            sum += ranking->scores[run] * split->in_second[run];
        evidence.strength = fmax(evidence.strength, fmin(1, (double)sum / ranking->scale));
    }
    evidence.margin_ns = growth.after_ns - growth.before_ns;
    if (evidence.strength == 1)
        evidence.margin_ns += widest_gap_ns(series, split);
    return evidence;
}

static bool is_weaker(struct evidence a, struct evidence b)
{
    return a.strength != b.strength ? a.strength < b.strength : a.margin_ns < b.margin_ns;
}

static int compare_contenders(const void *left, const void *right)
{
    const struct contender *a = left, *b = right;
    return is_weaker(b->observed, a->observed) - is_weaker(a->observed, b->observed);
}

/* The contenders run from the weakest to the strongest. */
static void count_rivals(struct contender *contenders, size_t count, const struct split *split,
                         struct growth_limit limit)
{
    struct evidence best = { -INFINITY, 0 };
    for (size_t i = 0; i < count; i++) {
        struct evidence evidence = evidence_of(&contenders[i], split, limit);
        if (is_weaker(best, evidence))
            best = evidence;
        contenders[i].rivals += !is_weaker(best, contenders[i].observed);
    }
}

/* These two try the observed split among others, and return how many they tried. */
static size_t try_every_split(struct contender *contenders, size_t count, struct split *split,
                              struct growth_limit limit)
{
    size_t tried = 0;
    for (unsigned members = 0; members < 1U << split->run_count; members++) {
        if ((size_t)__builtin_popcount(members) != split->second_runs)
            continue;
        for (size_t run = 0; run < split->run_count; run++)
            split->in_second[run] = members >> run & 1;
        count_rivals(contenders, count, split, limit);
        tried++;
    }
    return tried;
}

static size_t try_sampled_splits(struct contender *contenders, size_t count, struct split *split,
                                 struct growth_limit limit)
{
    unsigned short seed[3] = { 1, 2, 3 };
    for (size_t tried = 0; tried < SAMPLED_SPLITS; tried++) {
        count_rivals(contenders, count, split, limit);
        size_t wanted = split->second_runs;
        for (size_t run = 0; run < split->run_count; run++) {
            split->in_second[run] =
                erand48(seed) * (double)(split->run_count - run) < (double)wanted;
            wanted -= split->in_second[run];
        }
    }
    return SAMPLED_SPLITS;
}

static void swap_groups(struct split *split)
{
    for (size_t run = 0; run < split->run_count; run++)
        split->in_second[run] = !split->in_second[run];
    split->second_runs = split->run_count - split->second_runs;
}

/* Otherwise the swapped split would make a large improvement the rival of a smaller regression. */
static bool plainly_improved(const struct contender *contender, struct split *split,
                             struct growth_limit limit)
{
    swap_groups(split);
    bool improved = evidence_of(contender, split, limit).strength == 1;
    swap_groups(split);
    return improved;
}

static void contender_free(struct contender *contender)
{
    for (size_t i = 0; i < contender->ranking_count; i++)
        free(contender->rankings[i].scores);
}

/* A function whose growth could matter under no split takes no part, and costs the others nothing.
 */
static bool enter(struct contender *contender, struct split *split, struct growth_limit limit)
{
    const struct rank_series *series = contender->series;
    struct spread spread = spread_of(series->time_ns, split->run_count);
    if (!growth_matters(limit, (struct growth){ spread.least, spread.most }))
        return false;
    add_rankings(contender, series->time_ns, split);
    for (size_t i = 0; i < RANK_TEST_OTHER_MEASURES; i++)
        if (series->other_ns[i])
            add_rankings(contender, series->other_ns[i], split);
    contender->observed = evidence_of(contender, split, limit);
    return !plainly_improved(contender, split, limit);
}

void rank_test(struct rank_series *series, size_t series_count, struct run_groups groups,
               struct growth_limit limit)
{
    struct split split = { .run_count = run_groups_count(groups),
                           .second_runs = groups.second_runs,
                           .is_paired = groups.are_paired };
    split.in_second = allocate(split.run_count, sizeof *split.in_second);
    split.grouped_ns = allocate(split.run_count, sizeof *split.grouped_ns);
    memset(split.in_second + groups.first_runs, true, groups.second_runs);

    ARRAY(struct contender) contenders = { 0 };
    bool any_grew = false;
    for (size_t i = 0; i < series_count; i++) {
        struct contender contender = { .series = &series[i] };
        series[i].p_value = 1;
        if (enter(&contender, &split, limit)) {
            ARRAY_PUSH(contenders, contender);
            any_grew |= isfinite(contender.observed.strength);
        } else {
            contender_free(&contender);
        }
    }

    if (any_grew) {
        qsort(contenders.items, contenders.count, sizeof *contenders.items, compare_contenders);
        size_t tried = split.run_count <= MOST_RUNS_TO_ENUMERATE
                           ? try_every_split(contenders.items, contenders.count, &split, limit)
                           : try_sampled_splits(contenders.items, contenders.count, &split, limit);
        /* Weaker evidence never gets a smaller p-value. */
        double p_value = 0;
        for (size_t i = contenders.count; i-- > 0;) {
            p_value = fmax(p_value, (double)contenders.items[i].rivals / (double)tried);
            contenders.items[i].series->p_value = p_value;
        }
    }

    ARRAY_EACH (contender, contenders)
        contender_free(contender);
    ARRAY_FREE(contenders);
    free(split.in_second);
    free(split.grouped_ns);
}
