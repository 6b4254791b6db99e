#include "page/contents.h"

#include "cpu/cpu_profile.h"
#include "profile/summary.h"
#include "query/selection.h"
#include "views/cpu_table.h"

static struct chosen_calls choose(const struct query *query, struct profile *profile)
{
    return (struct chosen_calls){ profile,
                                  profile ? selection_of(&query->filters, profile) : NULL };
}

struct contents contents_of(struct report *report, struct profile *profile, const struct gate *gate)
{
    const struct query *query = report->query;
    struct contents contents = {
        .catalog = catalog_new(profile),
        .verdict = gate ? &gate->verdict : NULL,
        .listings = json_array(),
        .files = json_array(),
        .names = json_array(),
    };
    if (cpu_table_suits(query, profile))
        contents.charged = choose(query, cpu_table_profile(&report->names, profile));
    /* A page of counts alone has no time for samples to go beside. */
    contents.timed =
        contents.charged.profile || summary_of(profile, NO_INDEX).figures_flags & FIGURES_TIMED;
    if (contents.timed)
        contents.stacks = choose(query, cpu_profile_stacks(profile));
    contents.counted = choose(query, profile);
    /* A baseline in CSV has no tree. */
    struct profile *baseline = gate && !gate->baseline.from_table ? gate->baseline.profile : NULL;
    if (baseline) {
        names_resolve(&report->names, baseline);
        contents.baseline = choose(query, baseline);
        if (contents.charged.profile && cpu_profile_is_possible(baseline))
            contents.baseline_charged = choose(query, cpu_table_profile(&report->names, baseline));
        if (contents.stacks.profile)
            contents.baseline_stacks = choose(query, cpu_profile_stacks(baseline));
    }
    return contents;
}

static void free_derived(struct chosen_calls *calls)
{
    free(calls->selected);
    profile_free(calls->profile);
}

void contents_free(struct contents *contents)
{
    catalog_free(contents->catalog);
    free_derived(&contents->charged);
    free_derived(&contents->stacks);
    free_derived(&contents->baseline_charged);
    free_derived(&contents->baseline_stacks);
    free(contents->counted.selected);
    free(contents->baseline.selected);
}
