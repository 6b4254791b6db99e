#include "gate/judge.h"

#include "cpu/allocations.h"
#include "cpu/cpu_profile.h"
#include "gate/blame.h"
#include "gate/comparison.h"
#include "gate/fitness.h"
#include "gate/folding.h"
#include "gate/routes.h"
#include "gate/whole_run.h"
#include "profile/samples.h"
#include "query/selection.h"

#include <string.h>

enum { MOST_WRAPPERS_TO_COUNT = 4, PROFILES_TO_FAIL = 10 };

enum judging { JUDGE_ONLY, JUDGE_AND_BLAME, JUDGE_AND_BLAME_PAST_WRAPPERS };

/* Unused when zeroed. */
struct side {
    struct profile *processor_profile; /* if that is what was tallied */
    bool *selected;                    /* NULL for all */
    struct tallies tallies;
};

static bool *select_sites(const struct evidence *evidence, struct profile *profile)
{
    const struct filters *filters = &evidence->names->query->filters;
    names_demangle(evidence->names, profile);
    return filters_given(filters) ? selection_of(filters, profile) : NULL;
}

static struct side side_of(const struct evidence *evidence, struct profile *profile)
{
    bool *selected = select_sites(evidence, profile);
    return (struct side){ NULL, selected, tallies_of(profile, selected, FOR_COMPARISON) };
}

static struct side processor_side_of(const struct evidence *evidence, struct profile *source,
                                     bool by_line)
{
    names_resolve(evidence->names, source);
    struct profile *profile = cpu_profile_charged(source);
    const struct filters *filters = &evidence->names->query->filters;
    if (by_line && !filters_given(filters))
        cpu_profile_make_lines_sites(profile);
    bool *selected = filters_given(filters) ? selection_of(filters, profile) : NULL;
    return (struct side){ profile, selected, tallies_of(profile, selected, FOR_COMPARISON) };
}

static struct side allocation_side_of(const struct evidence *evidence, const struct profile *source)
{
    struct profile *profile = allocations_by_stack(source);
    struct side side = side_of(evidence, profile);
    side.processor_profile = profile;
    return side;
}

static const struct tallies *tallies_if_any(const struct side *side)
{
    return side->tallies.profile ? &side->tallies : NULL;
}

static void side_free(struct side *side)
{
    if (tallies_if_any(side))
        tallies_free(&side->tallies);
    free(side->selected);
    profile_free(side->processor_profile);
}

static bool suspects_wrapper(const struct verdict *verdict, enum check check)
{
    ARRAY_EACH (finding, verdict->findings)
        if (finding->check == check && finding->may_be_wrapper)
            return true;
    return false;
}

/* Frees both sides. */
static void blame_by(struct verdict *verdict, enum check check, struct side *before,
                     struct side *after)
{
    if (tallies_if_any(after))
        blame_past_wrappers(verdict, check, tallies_if_any(before), &after->tallies);
    side_free(before);
    side_free(after);
    *before = *after = (struct side){ 0 };
}

/* By the runs that counted the wrappers, or else by the stacks of allocations, and then by the
   kernel's samples. Those share out only calls. */
static void look_past_wrappers(struct verdict *verdict, enum check check,
                               const struct evidence *evidence, bool with_baseline)
{
    struct profile *baseline = with_baseline ? evidence->baseline.profile : NULL;
    struct side before = { 0 }, after = { 0 };
    if (!evidence->with_wrappers.profile && allocations_were_sampled(evidence->profile, NULL) &&
        (!baseline || allocations_were_sampled(baseline, NULL))) {
        before = baseline ? allocation_side_of(evidence, baseline) : before;
        after = allocation_side_of(evidence, evidence->profile);
        blame_by(verdict, check, &before, &after);
    }
    if (evidence->with_wrappers.profile) {
        names_resolve(evidence->names, evidence->with_wrappers.baseline);
        names_resolve(evidence->names, evidence->with_wrappers.profile);
        before = baseline ? side_of(evidence, evidence->with_wrappers.baseline) : before;
        after = side_of(evidence, evidence->with_wrappers.profile);
    } else if (check != CHECK_BYTES && samples_suffice(evidence->profile) &&
               (!baseline || samples_suffice(baseline))) {
        before = baseline ? processor_side_of(evidence, baseline, false) : before;
        after = processor_side_of(evidence, evidence->profile, false);
    }
    blame_by(verdict, check, &before, &after);
}

/* Finding callers reads the binaries, so a check that passes does without. */
static void find_callers(struct verdict *verdict, enum check check, const struct evidence *evidence,
                         const struct tallies *before, const struct tallies *after,
                         enum judging judging)
{
    if (verdict->results[check] != RESULT_FAIL || judging == JUDGE_ONLY)
        return;
    names_resolve(evidence->names, evidence->profile);
    if (before)
        names_resolve(evidence->names, evidence->baseline.profile);
    blame_callers(verdict, check, before, after, evidence->names);
    if (judging == JUDGE_AND_BLAME_PAST_WRAPPERS && suspects_wrapper(verdict, check))
        look_past_wrappers(verdict, check, evidence, before);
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

/* With samples on one side alone, the same code would have other names on the other. */
static bool have_processor_profiles(const struct profile *baseline, const struct profile *profile)
{
    return cpu_profile_is_possible(baseline) && cpu_profile_is_possible(profile) &&
           samples_suffice(baseline) == samples_suffice(profile);
}

static void compare_sides(struct verdict *verdict, const struct evidence *evidence,
                          const struct side *before, const struct side *after, enum judging judging)
{
    struct profile *profile = evidence->profile, *baseline = evidence->baseline.profile;
    struct sides counted = { &before->tallies, &after->tallies }, timed = counted;
    struct side cpu_before = { 0 }, cpu_after = { 0 };
    enum lookup lookup = compare_choose_lookup(counted, &evidence->rules);
    bool wants_profiles = lookup >= LOOK_IN_PROCESSOR_PROFILES;
    verdict->needs_more_samples =
        profile->runs.items[0].sampling >= SAMPLING_USER &&
        (lookup == LOOK_IN_SCARCE_SAMPLES || (wants_profiles && !samples_suffice(baseline)));
    if (wants_profiles && have_processor_profiles(baseline, profile)) {
        cpu_before = processor_side_of(evidence, baseline, true);
        cpu_after = processor_side_of(evidence, profile, true);
        timed = (struct sides){ &cpu_before.tallies, &cpu_after.tallies };
    }
    compare(verdict, counted, timed, lookup, &evidence->rules);

    const struct tallies *callers = evidence->baseline.has_callers ? counted.before : NULL;
    find_callers(verdict, CHECK_CALLS, evidence, callers, counted.after, judging);
    find_callers(verdict, CHECK_BYTES, evidence, callers, counted.after, judging);
    find_callers(verdict, CHECK_TIME, evidence, timed.before, timed.after, judging);
    ARRAY_EACH (finding, verdict->findings)
        if (finding->check == CHECK_TIME)
            finding_keep_texts(finding, verdict);
    side_free(&cpu_before);
    side_free(&cpu_after);
}

static struct side comparable_side_of(const struct evidence *evidence, const bool *widened,
                                      const bool *selected)
{
    names_resolve(evidence->names, evidence->profile);
    bool *comparable = routes_select(evidence->profile, widened, selected);
    struct side side = { NULL, comparable,
                         tallies_of(evidence->profile, comparable, FOR_COMPARISON) };
    side.tallies.is_filtered = selected;
    return side;
}

static void judge_change(struct verdict *verdict, const struct evidence *evidence,
                         enum judging judging)
{
    struct profile *profile = evidence->profile, *baseline = evidence->baseline.profile;
    struct side before = side_of(evidence, baseline);
    bool *widened = evidence->rules.design == DESIGN_BATCHES
                        ? routes_widened(&before.tallies, profile, evidence->budget)
                        : NULL;
    bool *selected = widened ? select_sites(evidence, profile) : NULL;
    struct side after =
        widened ? comparable_side_of(evidence, widened, selected) : side_of(evidence, profile);
    verdict->run_count = profile->runs.count;
    verdict->baseline_run_count = baseline->runs.count;
    verdict->native_run_count = rules_native_pairs(&evidence->rules);
    fitness_check(verdict, &after.tallies, "the profile");
    fitness_check(verdict, &before.tallies, "the baseline");
    if (!verdict->refusals.count)
        fitness_check_alike(verdict, &before.tallies, &after.tallies, evidence->rules.from_table);
    if (!verdict->refusals.count) {
        folding_follow(evidence->names, &after.tallies, &before.tallies);
        folding_follow(evidence->names, &before.tallies, &after.tallies);
        compare_sides(verdict, evidence, &before, &after, judging);
    }
    if (widened && verdict->results[CHECK_CALLS] != RESULT_NOT_CHECKED)
        routes_name_the_rest(verdict, profile, selected, after.selected,
                             fitness_is_version_1(baseline));
    advise(verdict, evidence);
    side_free(&before);
    side_free(&after);
    free(selected);
    free(widened);
}

static void judge_budget(struct verdict *verdict, const struct evidence *evidence)
{
    bool *selected = select_sites(evidence, evidence->profile);
    struct side side = { NULL, selected, tallies_of(evidence->profile, selected, FOR_BUDGET) };
    verdict->run_count = side.tallies.run_count;
    if (!evidence->baseline.profile)
        fitness_check(verdict, &side.tallies, "the profile");
    if (!verdict->refusals.count)
        budget_judge(verdict, evidence->budget, &side.tallies, evidence->names);
    find_callers(verdict, CHECK_BUDGET, evidence, NULL, &side.tallies,
                 JUDGE_AND_BLAME_PAST_WRAPPERS);
    side_free(&side);
}

void judge(struct verdict *verdict, const struct evidence *evidence)
{
    if (evidence->baseline.profile)
        judge_change(verdict, evidence, JUDGE_AND_BLAME_PAST_WRAPPERS);
    if (evidence->budget)
        judge_budget(verdict, evidence);
    if (!verdict->refusals.count)
        fitness_check_children(verdict, evidence->profile, evidence->names->query->filters.from);
    verdict_finish(verdict);
}

static bool suits_native_runs(const struct evidence *evidence, struct profile *profile)
{
    struct side side = side_of(evidence, profile);
    bool suits = whole_run_suits_native_runs(&side.tallies);
    side_free(&side);
    return suits;
}

static enum next_pair next_pair_for_time(const struct verdict *verdict,
                                         const struct evidence *evidence)
{
    const struct comparison_rules *rules = &evidence->rules;
    if (verdict->results[CHECK_TIME] == RESULT_NOT_CHECKED)
        return NEXT_NONE;
    bool is_native = rules->native || (suits_native_runs(evidence, evidence->baseline.profile) &&
                                       suits_native_runs(evidence, evidence->profile));
    if (verdict->needs_more_runs || (is_native && !whole_run_is_native(rules)))
        return is_native ? NEXT_NATIVE : NEXT_PROFILED;
    return verdict->results[CHECK_TIME] == RESULT_FAIL && verdict->needs_more_samples
               ? NEXT_PROFILED
               : NEXT_NONE;
}

/* A failure takes more profiles than a pass: to show the spread of counts that vary, and to say
   where the time went. */
enum next_pair judge_next_pair(const struct evidence *evidence)
{
    struct verdict verdict = { 0 };
    judge_change(&verdict, evidence, JUDGE_ONLY);
    enum next_pair next = next_pair_for_time(&verdict, evidence);
    if (next == NEXT_NONE && verdict_result(&verdict) == RESULT_FAIL &&
        verdict.run_count < PROFILES_TO_FAIL)
        next = NEXT_PROFILED;
    verdict_free(&verdict);
    return next;
}

/* Code that has only an address or a description for a name cannot be asked for. */
static bool is_symbol(const char *name)
{
    return *name && !strpbrk(name, "+( ,@*?[\\");
}

char *judge_possible_wrappers(const struct evidence *evidence)
{
    struct verdict verdict = { 0 };
    judge_change(&verdict, evidence, JUDGE_AND_BLAME);
    verdict_finish(&verdict);
    char *globs = NULL;
    size_t count = 0;
    ARRAY_EACH (finding, verdict.findings)
        if (finding->may_be_wrapper && is_symbol(finding->caller.mangled) &&
            count++ < MOST_WRAPPERS_TO_COUNT)
            append_text(&globs, "%s%s", globs ? "," : "", finding->caller.mangled);
    verdict_free(&verdict);
    return globs;
}
