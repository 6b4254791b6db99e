#include "gate/tallies.h"

#include "gate/stable_names.h"
#include "profile/rows.h"

static uint32_t add_tally(struct tallies *tallies, struct index_map *map, uint32_t index,
                          const struct demangler *demangler)
{
    const struct function *function = &tallies->profile->functions.items[index];
    char *full = demangler->full(function->mangled);
    struct tally tally = {
        .name = string_pool_take(&tallies->strings,
                                 stable_function_name(full ? full : function->mangled)),
        .library = string_pool_take(&tallies->strings, stable_library_name(function->library)),
        .function = index,
    };
    free(full);

    struct index_key key = { (uintptr_t)tally.name, (uintptr_t)tally.library, 0 };
    uint32_t found = index_map_intern(map, key, tallies->tallies.count);
    if (found == tallies->tallies.count) {
        tally.runs = allocate(tallies->run_count, sizeof *tally.runs);
        ARRAY_PUSH(tallies->tallies, tally);
    }
    return found;
}

struct tallies tallies_of(const struct profile *profile, const bool *selected,
                          const struct demangler *demangler)
{
    struct tallies tallies = {
        .profile = profile,
        .selected = selected,
        .run_count = profile->runs.count,
        .summary = summary_of(profile, NO_INDEX),
        .tally_of_function = allocate(profile->functions.count, sizeof(uint32_t)),
    };
    for (size_t i = 0; i < profile->functions.count; i++)
        tallies.tally_of_function[i] = NO_INDEX;

    struct index_map map = { 0 };
    struct rows rows = rows_group(profile, BY_FUNCTION | BY_RUN, selected);
    ARRAY_EACH (row, rows) {
        uint32_t *index = &tallies.tally_of_function[row->function];
        if (*index == NO_INDEX)
            *index = add_tally(&tallies, &map, row->function, demangler);
        figures_add(&tallies.tallies.items[*index].runs[row->run], &row->figures);
    }
    rows_free(&rows);
    index_map_free(&map);
    return tallies;
}

void tallies_measure(const struct tallies *tallies, const struct tally *tally, enum measure measure,
                     double *values)
{
    static const struct figures never_called;
    for (size_t run = 0; run < tallies->run_count; run++)
        values[run] = measure_of(tally ? &tally->runs[run] : &never_called, measure);
}

struct spread tallies_spread(const struct tallies *tallies, const struct tally *tally,
                             enum measure measure)
{
    double *values = allocate(tallies->run_count, sizeof *values);
    tallies_measure(tallies, tally, measure, values);
    struct spread spread = spread_of(values, tallies->run_count);
    free(values);
    return spread;
}

struct finding tallies_finding(const struct tallies *tallies, const struct tally *tally,
                               enum check check, enum measure measure)
{
    const struct function *function = &tallies->profile->functions.items[tally->function];
    struct finding finding = finding_named(function->name, function->library, check, measure);
    finding.short_name = function->short_name;
    finding.mangled = function->mangled;
    return finding;
}

void tallies_free(struct tallies *tallies)
{
    ARRAY_EACH (tally, tallies->tallies) {
        for (size_t run = 0; run < tallies->run_count; run++)
            figures_free(&tally->runs[run]);
        free(tally->runs);
    }
    ARRAY_FREE(tallies->tallies);
    free(tallies->tally_of_function);
    string_pool_free(&tallies->strings);
    *tallies = (struct tallies){ 0 };
}
