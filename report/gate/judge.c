#include "gate/judge.h"

#include "gate/blame.h"
#include "gate/comparison.h"
#include "gate/fitness.h"
#include "gate/folding.h"
#include "gate/version_1.h"
#include "query/selection.h"

struct side {
    bool *selected; /* NULL for all */
    struct tallies tallies;
};

static bool *select_sites(const struct evidence *evidence, struct profile *profile)
{
    const struct filters *filters = &evidence->names->query->filters;
    names_demangle(evidence->names, profile);
    return filters_given(filters) ? selection_of(filters, profile) : NULL;
}

static struct side side_of(const struct profile *profile, bool *selected)
{
    return (struct side){ selected, tallies_of(profile, selected) };
}

static void side_free(struct side *side)
{
    tallies_free(&side->tallies);
    free(side->selected);
}

/* Finding callers reads the binaries, so a verdict that passes does without. */
static void find_callers(struct verdict *verdict, size_t first_finding,
                         const struct evidence *evidence, const struct tallies *before,
                         const struct tallies *after)
{
    if (verdict_result(verdict) != RESULT_FAIL)
        return;
    names_resolve(evidence->names, evidence->profile);
    if (before)
        names_resolve(evidence->names, evidence->baseline.profile);
    blame_callers(verdict, first_finding, before, after);
}

static void advise(struct verdict *verdict, const struct evidence *evidence)
{
    if (verdict->results[CHECK_CALLS] != RESULT_FAIL)
        return;
    if (!evidence->baseline.has_callers)
        VERDICT_CAVEAT(verdict, "This baseline has no callers, so each caller shown is only the "
                                "busiest. One made with --by caller has them.");
    VERDICT_CAVEAT(verdict,
                   "If more calls are intended, make this the baseline or --exclude the "
                   "function.%s",
                   verdict->repeats_could_excuse
                       ? " Calls that only compute also pass when timed repeats show that the run "
                         "is no slower."
                       : "");
}

static void judge_change(struct verdict *verdict, const struct evidence *evidence,
                         bool with_callers)
{
    struct profile *profile = evidence->profile, *baseline = evidence->baseline.profile;
    bool *selected = select_sites(evidence, profile);
    bool is_upgrade = fitness_is_version_1(baseline) && !fitness_is_version_1(profile);
    bool *comparable = NULL;
    if (is_upgrade) {
        names_resolve(evidence->names, profile);
        comparable = version_1_select(profile, selected);
    }
    struct side before = side_of(baseline, select_sites(evidence, baseline));
    struct tallies after = tallies_of(profile, is_upgrade ? comparable : selected);
    folding_follow(evidence->names, &after, &before.tallies);
    folding_follow(evidence->names, &before.tallies, &after);

    verdict->run_count = after.run_count;
    fitness_check(verdict, &after, "the profile");
    compare(verdict, &before.tallies, &after, &evidence->rules);
    if (is_upgrade && verdict->results[CHECK_CALLS] != RESULT_NOT_CHECKED)
        version_1_name_the_rest(verdict, profile, selected, comparable);
    if (with_callers)
        find_callers(verdict, 0, evidence, evidence->baseline.has_callers ? &before.tallies : NULL,
                     &after);
    advise(verdict, evidence);
    side_free(&before);
    tallies_free(&after);
    free(selected);
    free(comparable);
}

static void judge_budget(struct verdict *verdict, const struct evidence *evidence)
{
    struct side side = side_of(evidence->profile, select_sites(evidence, evidence->profile));
    size_t first_finding = verdict->findings.count;
    verdict->run_count = side.tallies.run_count;
    if (!evidence->baseline.profile)
        fitness_check(verdict, &side.tallies, "the profile");
    if (!verdict->refusals.count)
        budget_judge(verdict, evidence->budget, &side.tallies, evidence->names);
    find_callers(verdict, first_finding, evidence, NULL, &side.tallies);
    side_free(&side);
}

void judge(struct verdict *verdict, const struct evidence *evidence)
{
    if (evidence->baseline.profile)
        judge_change(verdict, evidence, true);
    if (evidence->budget)
        judge_budget(verdict, evidence);
    verdict_finish(verdict);
}

bool judge_needs_more_runs(const struct evidence *evidence)
{
    struct verdict verdict = { 0 };
    judge_change(&verdict, evidence, false);
    bool needs_more_runs = verdict.needs_more_runs;
    verdict_free(&verdict);
    return needs_more_runs;
}
