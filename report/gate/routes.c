#include "gate/routes.h"

#include "gate/budget_names.h"
#include "gate/fitness.h"
#include "gate/stable_names.h"
#include "profile/coverage.h"

#include <math.h>
#include <string.h>

enum { MOST_NAMES = 12 };

/* Functions with an effect are counted on every route with or without a budget. */
static bool is_widened_by(const struct budget *budget, const struct tallies *baseline,
                          const struct function *function)
{
    char *symbol = stable_symbol(function->mangled, function->library);
    bool was_watched = effect_of(symbol) != EFFECT_NONE, is_named = false;
    ARRAY_EACH (tally, baseline->tallies)
        was_watched |= !coverage_matches_version_1(tally_function(baseline, tally)) &&
                       strcmp(tally->symbol, symbol) == 0;
    struct budget_names names = { 0 };
    ARRAY_EACH (row, budget->rows)
        is_named =
            is_named || (!was_watched && budget_names_row_picks(&names, row->symbol, function));
    budget_names_free(&names);
    free(symbol);
    return is_named;
}

bool *routes_widened(const struct tallies *baseline, const struct profile *profile,
                     const struct budget *budget)
{
    bool is_version_1 = fitness_is_version_1(baseline->profile), any = false;
    bool *widened = allocate(profile->functions.count, sizeof *widened);
    for (size_t i = 0; i < profile->functions.count; i++) {
        const struct function *function = &profile->functions.items[i];
        widened[i] = !coverage_matches_version_1(function) &&
                     (is_version_1 || (budget && is_widened_by(budget, baseline, function)));
        any |= widened[i];
    }
    if (any)
        return widened;
    free(widened);
    return NULL;
}

bool *routes_select(const struct profile *profile, const bool *widened, const bool *selected)
{
    bool *comparable = allocate(profile->sites.count, sizeof *comparable);
    for (size_t i = 0; i < profile->sites.count; i++) {
        const struct site *site = &profile->sites.items[i];
        const struct function *function = &profile->functions.items[site->function];
        bool is_direct_import = site->kind == SITE_CALL && site->source.route == ROUTE_DIRECT &&
                                profile->objects.items[site->object].name != function->library;
        comparable[i] =
            (!selected || selected[i]) &&
            (!widened[site->function] || site->from_object != NO_INDEX || is_direct_import);
    }
    return comparable;
}

/* What seems to have fallen or stayed may only have been left out. */
static void mark_findings(struct verdict *verdict, const struct profile *profile,
                          const bool *has_rest)
{
    struct string_pool names = { 0 };
    struct index_map unjudged = { 0 };
    for (size_t i = 0; i < profile->functions.count; i++)
        if (has_rest[i])
            index_map_intern(
                &unjudged,
                index_key_of(string_pool_intern(&names, profile->functions.items[i].mangled)), 0);
    ARRAY_EACH (finding, verdict->findings) {
        struct index_key key = index_key_of(string_pool_intern(&names, finding->mangled));
        if (finding->check == CHECK_CALLS && !finding_fails(finding) &&
            index_map_find(&unjudged, key) != NO_INDEX) {
            finding->outcome = OUTCOME_INCONCLUSIVE;
            finding->change.after = NAN;
            finding->detail = "record the baseline again";
        }
    }
    index_map_free(&unjudged);
    string_pool_free(&names);
}

void routes_name_the_rest(struct verdict *verdict, const struct profile *profile,
                          const bool *selected, const bool *comparable, bool is_version_1)
{
    bool *has_rest = allocate(profile->functions.count, sizeof *has_rest);
    ARRAY_EACH (context, profile->contexts)
        has_rest[context->function] |= context->figures.calls && !comparable[context->site] &&
                                       (!selected || selected[context->site]);
    char *names = NULL;
    size_t count = 0;
    for (size_t i = 0; i < profile->functions.count; i++)
        if (has_rest[i] && count++ < MOST_NAMES)
            append_text(&names, "%s%s", names ? ", " : "", profile->functions.items[i].short_name);
    if (count > MOST_NAMES)
        append_text(&names, " and %zu more", count - MOST_NAMES);
    if (count) {
        mark_findings(verdict, profile, has_rest);
        VERDICT_CAVEAT(
            verdict, "A baseline %s misses some calls of %s. Record it again to have those judged.",
            is_version_1 ? "from version 1.0" : "recorded without this --budget", names);
        if (verdict->results[CHECK_CALLS] == RESULT_PASS)
            verdict->results[CHECK_CALLS] = RESULT_INCONCLUSIVE;
    }
    free(names);
    free(has_rest);
}
