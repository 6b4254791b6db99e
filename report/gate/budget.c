#include "gate/budget.h"

#include "base/near_names.h"
#include "base/text.h"
#include "common/filter.h"
#include "gate/fitness.h"
#include "gate/stable_names.h"

#include <math.h>
#include <string.h>

/* Each search for near names reads every name. */
enum { MOST_SUGGESTIONS = 20 };

/* The ways in which a row may name a function. */
struct candidate {
    const char *names[3]; /* mangled, stable and plain; interned, so repeats are equal pointers */
    const char *library;
    uint32_t tally;
};

struct audit {
    struct verdict *verdict;
    const struct tallies *tallies;
    ARRAY(struct candidate) candidates;
    struct string_pool names;
    size_t *last_line; /* for each tally: the last row that matched it */
    size_t suggestions;
};

static void list_candidates(struct audit *audit, const struct demangler *demangler)
{
    const struct tallies *tallies = audit->tallies;
    for (size_t i = 0; i < tallies->profile->functions.count; i++) {
        const struct function *function = &tallies->profile->functions.items[i];
        uint32_t tally = tallies->tally_of_function[i];
        if (tally == NO_INDEX)
            continue;
        const char *mangled = string_pool_intern(&audit->names, function->mangled);
        char *plain = demangler->plain(mangled);
        struct candidate candidate = {
            { mangled, string_pool_intern(&audit->names, tallies->tallies.items[tally].name),
              plain ? string_pool_take(&audit->names, plain) : mangled },
            function->library,
            tally,
        };
        ARRAY_PUSH(audit->candidates, candidate);
    }
}

enum pattern_kind { PATTERN_NAME, PATTERN_GLOB, PATTERN_LIST };

/* The commas in a C++ name do not separate the items of a list. */
static enum pattern_kind kind_of(const char *symbol)
{
    if (!strpbrk(symbol, "(<") && (*symbol == ':' || strpbrk(symbol, ",@")))
        return PATTERN_LIST;
    return strpbrk(symbol, "*?[\\") ? PATTERN_GLOB : PATTERN_NAME;
}

static bool symbol_matches(const char *symbol, enum pattern_kind kind,
                           const struct candidate *candidate)
{
    for (size_t i = 0; i < LENGTH_OF(candidate->names); i++) {
        const char *name = candidate->names[i];
        if (i && name == candidate->names[i - 1])
            continue;
        if (strcmp(symbol, name) == 0 ||
            (kind == PATTERN_GLOB && filter_glob_matches(symbol, strlen(symbol), name)) ||
            (kind == PATTERN_LIST && filter_matches(symbol, name, candidate->library)))
            return true;
    }
    return false;
}

static void check_limit(struct audit *audit, const struct budget_row *row, uint32_t index,
                        enum measure measure)
{
    const struct tally *tally = &audit->tallies->tallies.items[index];
    struct spread spread = tallies_spread(audit->tallies, tally, measure);
    struct finding finding = tallies_finding(audit->tallies, tally, CHECK_BUDGET, measure);
    finding.tally = index;
    finding.reference = row->limits[measure];
    finding.value = measure == MEASURE_CALLS ? spread.most : spread.median;

    const char *remark = "";
    finding.outcome = OUTCOME_WITHIN_BUDGET;
    if (finding.value > finding.reference) {
        finding.outcome = OUTCOME_OVER_BUDGET;
        remark = measure == MEASURE_CALLS && finding.reference == 0 ? " forbids it" : "";
    } else if (measure != MEASURE_CALLS &&
               (isnan(finding.value) || fitness_lost_times(audit->tallies))) {
        finding.outcome = OUTCOME_INCONCLUSIVE;
        remark = ": not all calls were timed";
    }
    finding.detail = verdict_format(audit->verdict, "line %zu%s", row->line, remark);
    ARRAY_PUSH(audit->verdict->findings, finding);
}

static char *suggest_names(struct audit *audit, const struct budget_row *row)
{
    struct near_names near = { .wanted = row->symbol };
    if (audit->suggestions++ < MOST_SUGGESTIONS) {
        ARRAY_EACH (candidate, audit->candidates)
            near_names_offer(&near, candidate->names[LENGTH_OF(candidate->names) - 1]);
    }
    return near_names_finish(&near);
}

/* For a row that forbids a function, no match is what is wanted. */
static void report_unmatched(struct audit *audit, const struct budget_row *row,
                             const char *other_library)
{
    struct finding finding = finding_named(row->symbol, row->library, CHECK_BUDGET, MEASURE_CALLS);
    finding.reference = row->limits[MEASURE_CALLS];
    finding.value = finding.reference == 0 ? 0 : NAN;
    finding.outcome = finding.reference == 0 ? OUTCOME_WITHIN_BUDGET : OUTCOME_UNMATCHED;
    finding.detail = verdict_format(audit->verdict, "line %zu matches nothing", row->line);
    ARRAY_PUSH(audit->verdict->findings, finding);
    if (finding.reference == 0 && !other_library)
        return;

    char *hint = other_library ? format_text("; it was called in %s.", other_library)
                               : suggest_names(audit, row);
    if (*hint)
        VERDICT_CAVEAT(audit->verdict, "Line %zu of the budget, %s, matches nothing%s", row->line,
                       row->symbol, hint);
    free(hint);
}

static void check_row(struct audit *audit, const struct budget_row *row)
{
    enum pattern_kind kind = kind_of(row->symbol);
    char *library = stable_library_name(row->library);
    const char *other_library = NULL;
    bool matched = false;
    ARRAY_EACH (candidate, audit->candidates) {
        if (!symbol_matches(row->symbol, kind, candidate) ||
            audit->last_line[candidate->tally] == row->line)
            continue;
        if (*library && !filter_matches_library(library, candidate->library)) {
            other_library = candidate->library;
            continue;
        }
        matched = true;
        audit->last_line[candidate->tally] = row->line;
        for (enum measure measure = 0; measure < MEASURE_COUNT; measure++)
            if (!isnan(row->limits[measure]))
                check_limit(audit, row, candidate->tally, measure);
    }
    if (!matched)
        report_unmatched(audit, row, kind == PATTERN_NAME ? other_library : NULL);
    free(library);
}

static bool limits_time(const struct budget *budget)
{
    ARRAY_EACH (row, budget->rows)
        for (enum measure measure = MEASURE_TOTAL; measure < MEASURE_COUNT; measure++)
            if (!isnan(row->limits[measure]))
                return true;
    return false;
}

static void conclude(struct verdict *verdict, const struct tallies *tallies)
{
    size_t broken = verdict_count(verdict, CHECK_BUDGET, OUTCOME_OVER_BUDGET);
    size_t unknown = verdict_count(verdict, CHECK_BUDGET, OUTCOME_INCONCLUSIVE);
    size_t unmatched = verdict_count(verdict, CHECK_BUDGET, OUTCOME_UNMATCHED);
    size_t limits = broken + unknown + verdict_count(verdict, CHECK_BUDGET, OUTCOME_WITHIN_BUDGET);
    verdict->results[CHECK_BUDGET] = broken                 ? RESULT_FAIL
                                     : unknown || unmatched ? RESULT_INCONCLUSIVE
                                                            : RESULT_PASS;
    verdict->summaries[CHECK_BUDGET] = verdict_format(
        verdict, "%s of %s limit%s broken%s", broken ? figure_count(broken).text : "none",
        figure_count(limits).text, text_plural(limits),
        unmatched ? verdict_format(verdict, "; %zu row%s nothing", unmatched,
                                   unmatched == 1 ? " matches" : "s match")
                  : "");
    if (fitness_is_filtered(tallies->profile) || tallies->selected)
        VERDICT_CAVEAT(verdict, "The budget does not see the calls that the filters left out.");
}

void budget_judge(struct verdict *verdict, const struct budget *budget,
                  const struct tallies *tallies, const struct demangler *demangler)
{
    if (!fitness_has_times(tallies) && limits_time(budget)) {
        VERDICT_REFUSE(verdict, "the budget limits times, and the mode \"count\" measures none");
        return;
    }
    struct audit audit = {
        .verdict = verdict,
        .tallies = tallies,
        .last_line = allocate(tallies->tallies.count, sizeof *audit.last_line),
    };
    list_candidates(&audit, demangler);
    ARRAY_EACH (row, budget->rows)
        check_row(&audit, row);
    conclude(verdict, tallies);
    ARRAY_FREE(audit.candidates);
    string_pool_free(&audit.names);
    free(audit.last_line);
}

void budget_free(struct budget *budget)
{
    ARRAY_FREE(budget->rows);
    string_pool_free(&budget->strings);
}
