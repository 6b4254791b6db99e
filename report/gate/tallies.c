#include "gate/tallies.h"

#include "common/filter.h"
#include "demangle/demangle.h"
#include "gate/stable_names.h"
#include "profile/coverage.h"
#include "profile/rows.h"

#include <string.h>

/* For each function, how many before it have its symbol and library. To be freed. */
static uint32_t *number_namesakes(const struct profile *profile, enum purpose purpose)
{
    uint32_t *numbers = allocate(profile->functions.count, sizeof *numbers);
    uint32_t *counts = allocate(profile->functions.count, sizeof *counts);
    struct index_map firsts = { 0 };
    for (uint32_t i = 0; purpose == FOR_BUDGET && i < profile->functions.count; i++) {
        const struct function *function = &profile->functions.items[i];
        struct index_key key = { (uintptr_t)function->mangled, (uintptr_t)function->library, 0 };
        numbers[i] = counts[index_map_intern(&firsts, key, i)]++;
    }
    index_map_free(&firsts);
    free(counts);
    return numbers;
}

static uint32_t add_tally(struct tallies *tallies, struct index_map *map, uint32_t index,
                          uint32_t number)
{
    const struct function *function = &tallies->profile->functions.items[index];
    struct string_pool *strings = &tallies->strings;
    struct tally tally = {
        .symbol = string_pool_take(strings, stable_symbol(function->mangled, function->library)),
        .library = string_pool_take(strings, stable_library_name(function->library)),
        .function = index,
    };
    struct index_key key = { (uintptr_t)tally.symbol, (uintptr_t)tally.library, number };
    uint32_t found = index_map_intern(map, key, tallies->tallies.count);
    if (found == tallies->tallies.count) {
        char *full = demangle_full(tally.symbol);
        tally.family = string_pool_take(strings, family_name(full ? full : tally.symbol));
        free(full);
        tally.effect = effect_of(tally.symbol);
        tally.runs = allocate(tallies->run_count, sizeof *tally.runs);
        ARRAY_PUSH(tallies->tallies, tally);
    } else if (strcmp(function->mangled, tally.symbol) == 0) {
        tallies->tallies.items[found].function = index;
    }
    tallies->tallies.items[found].may_be_short |= coverage_may_be_short(tallies->profile, function);
    return found;
}

/* A piece brings its own time and no further calls. But where callers have the start of the
   function inlined, a part's calls are the best count that there is. */
static void add_piece(struct figures *whole, const struct figures *figures, enum piece piece)
{
    struct figures share = { .self_ns = figures->self_ns,
                             .wait_ns = figures->wait_ns,
                             .flags = figures->flags };
    if (piece == PIECE_PART) {
        share.calls = saturating_difference(figures->calls, whole->calls);
        share.total_ns = saturating_difference(figures->total_ns, whole->total_ns);
    }
    figures_add(whole, piece == PIECE_PART && !whole->calls ? figures : &share);
}

static void add_rows(struct tallies *tallies, enum purpose purpose)
{
    const struct profile *profile = tallies->profile;
    struct index_map map = { 0 };
    uint32_t *numbers = number_namesakes(profile, purpose);
    enum piece *pieces = allocate(profile->functions.count, sizeof *pieces);
    struct rows rows = rows_group(profile, BY_FUNCTION | BY_RUN, tallies->selected);
    ARRAY_EACH (row, rows) {
        uint32_t *index = &tallies->tally_of_function[row->function];
        if (*index == NO_INDEX) {
            *index = add_tally(tallies, &map, row->function, numbers[row->function]);
            pieces[row->function] = piece_of(profile->functions.items[row->function].mangled);
        }
        if (pieces[row->function] == PIECE_WHOLE)
            figures_add(&tallies->tallies.items[*index].runs[row->run], &row->figures);
    }
    ARRAY_EACH (row, rows) {
        struct tally *tally = &tallies->tallies.items[tallies->tally_of_function[row->function]];
        if (pieces[row->function] != PIECE_WHOLE)
            add_piece(&tally->runs[row->run], &row->figures, pieces[row->function]);
    }
    rows_free(&rows);
    free(pieces);
    free(numbers);
    index_map_free(&map);
}

/* As when __read_chk checks its arguments and then calls read. */
static bool continues_variant(const struct tallies *tallies, const struct context *context)
{
    const struct profile *profile = tallies->profile;
    uint32_t caller = context->parent == NO_INDEX
                          ? profile->sites.items[context->site].tail_caller
                          : profile->contexts.items[context->parent].function;
    return caller != NO_INDEX && caller != context->function &&
           tallies->tally_of_function[caller] == tallies->tally_of_function[context->function] &&
           is_c_library(profile->functions.items[caller].library);
}

static bool serves_allocator(const struct profile *profile, const struct context *context,
                             const struct tally *tally, unsigned effects_on_path)
{
    return tally->effect == EFFECT_MEMORY &&
           (effects_on_path & 1 << EFFECT_MEMORY ||
            profile_is_internal(profile, &profile->sites.items[context->site])) &&
           filter_words_match("brk sbrk mmap munmap mremap mprotect madvise ", tally->symbol);
}

static void count_nested_calls_once(struct tallies *tallies, enum purpose purpose)
{
    const struct profile *profile = tallies->profile;
    uint8_t *effects_on_path = allocate(profile->contexts.count, 1);
    for (size_t i = 0; i < profile->contexts.count; i++) {
        const struct context *context = &profile->contexts.items[i];
        const struct figures *figures = &context->figures;
        uint32_t index = tallies->tally_of_function[context->function];
        effects_on_path[i] = context->parent == NO_INDEX ? 0 : effects_on_path[context->parent];
        if (index == NO_INDEX || (tallies->selected && !tallies->selected[context->site]))
            continue;
        struct tally *tally = &tallies->tallies.items[index];
        uint32_t run = profile_process_of(profile, context)->run;
        if (continues_variant(tallies, context) ||
            (purpose == FOR_COMPARISON &&
             serves_allocator(profile, context, tally, effects_on_path[i]))) {
            struct figures *sum = &tally->runs[run];
            sum->calls = saturating_difference(sum->calls, figures->calls);
            sum->bytes = saturating_difference(sum->bytes, figures->bytes);
            sum->errors = saturating_difference(sum->errors, figures->errors);
            sum->total_ns = saturating_difference(sum->total_ns, figures->total_ns);
        } else if (!(effects_on_path[i] & 1 << tally->effect)) {
            figures_add(&tallies->effects[tally->effect].runs[run],
                        &(struct figures){ .calls = figures->calls,
                                           .bytes = figures->bytes,
                                           .flags = figures->flags });
        }
        effects_on_path[i] |= 1 << tally->effect;
    }
    free(effects_on_path);
}

struct tallies tallies_of(const struct profile *profile, const bool *selected, enum purpose purpose)
{
    struct tallies tallies = {
        .profile = profile,
        .selected = selected,
        .is_filtered = selected,
        .run_count = profile->runs.count,
        .summary = summary_of(profile, NO_INDEX),
        .tally_of_function = allocate(profile->functions.count, sizeof(uint32_t)),
    };
    for (size_t i = 0; i < profile->functions.count; i++)
        tallies.tally_of_function[i] = NO_INDEX;
    for (enum effect effect = 0; effect < EFFECT_COUNT; effect++)
        tallies.effects[effect].runs = allocate(tallies.run_count, sizeof(struct figures));
    add_rows(&tallies, purpose);
    count_nested_calls_once(&tallies, purpose);
    return tallies;
}

static void free_runs(const struct tallies *tallies, struct tally *tally)
{
    for (size_t run = 0; tally->runs && run < tallies->run_count; run++)
        figures_free(&tally->runs[run]);
    free(tally->runs);
    tally->runs = NULL;
}

void tallies_join(struct tallies *tallies, struct tally *from, struct tally *into)
{
    for (size_t run = 0; run < tallies->run_count; run++)
        figures_add(&into->runs[run], &from->runs[run]);
    free_runs(tallies, from);
}

double *tallies_measure(const struct tallies *tallies, const struct tally *tally,
                        enum measure measure)
{
    static const struct figures never_called;
    double *values = allocate(tallies->run_count, sizeof *values);
    for (size_t run = 0; run < tallies->run_count; run++)
        values[run] = measure_of(tally ? &tally->runs[run] : &never_called, measure);
    return values;
}

struct spread tallies_spread(const struct tallies *tallies, const struct tally *tally,
                             enum measure measure)
{
    double *values = tallies_measure(tallies, tally, measure);
    struct spread spread = spread_of(values, tallies->run_count);
    free(values);
    return spread;
}

struct finding tallies_finding(const struct tallies *tallies, const struct tally *tally,
                               enum check check, enum measure measure)
{
    const struct function *function = tally_function(tallies, tally);
    struct finding finding = finding_named(function->name, function->library, check, measure);
    finding.short_name = function->short_name;
    finding.mangled = function->mangled;
    return finding;
}

void tallies_free(struct tallies *tallies)
{
    ARRAY_EACH (tally, tallies->tallies)
        free_runs(tallies, tally);
    for (enum effect effect = 0; effect < EFFECT_COUNT; effect++)
        free_runs(tallies, &tallies->effects[effect]);
    ARRAY_FREE(tallies->tallies);
    free(tallies->tally_of_function);
    string_pool_free(&tallies->strings);
    *tallies = (struct tallies){ 0 };
}
