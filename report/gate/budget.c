#include "gate/budget.h"

#include "base/near_names.h"
#include "base/text.h"
#include "common/filter.h"
#include "gate/budget_names.h"
#include "gate/fitness.h"
#include "symbols/name_match.h"

#include <math.h>

/* Each of these costs a search of every name, and a reader needs no more. */
enum { MOST_COMPLAINTS = 20 };

struct audit {
    struct verdict *verdict;
    const struct tallies *tallies;
    struct budget_names names;
    size_t *last_line; /* for each tally: the last row that matched it */
    const struct budget_row *row;
    struct pattern pattern;
};

static void cannot_tell(struct audit *audit, const char *name, const char *reason)
{
    if (audit->verdict->doubts.count < MOST_COMPLAINTS)
        VERDICT_DOUBT(audit->verdict,
                      "cannot tell whether %.200s keeps to line %zu of the budget: %s", name,
                      audit->row->line, reason);
}

/* A row for many functions limits the bytes or errors of those that have any. */
static void check_unmeasured_count(struct audit *audit, const struct finding *finding)
{
    uint32_t flag = finding->measure == MEASURE_BYTES ? FIGURES_SIZED : FIGURES_FALLIBLE;
    if (audit->pattern.kind == PATTERN_NAME || !(audit->tallies->summary.figures_flags & flag))
        cannot_tell(audit, finding->short_name,
                    verdict_format(audit->verdict, "the profile has no %s for it",
                                   measure_title(finding->measure)));
}

static void check_limit(struct audit *audit, uint32_t index, enum measure measure)
{
    const struct tally *tally = &audit->tallies->tallies.items[index];
    struct spread spread = tallies_spread(audit->tallies, tally, measure);
    struct finding finding = tallies_finding(audit->tallies, tally, CHECK_BUDGET, measure);
    double limit = audit->row->limits[measure];
    double value = measure_is_time(measure) ? spread.median : spread.most;
    if (isnan(value) && !measure_is_time(measure)) {
        check_unmeasured_count(audit, &finding);
        return;
    }

    const char *remark = "";
    finding.outcome = OUTCOME_INCONCLUSIVE;
    if (value > limit) {
        finding.outcome = OUTCOME_OVER_BUDGET;
        remark = measure == MEASURE_CALLS && limit == 0 ? " forbids it" : "";
    } else if (tally->may_be_short) {
        remark = ": its count may be short";
    } else if (measure_is_time(measure) && (isnan(value) || fitness_lost_times(audit->tallies))) {
        remark = ": not all calls were timed";
    } else {
        finding.outcome = OUTCOME_WITHIN_BUDGET;
    }
    finding.tally = index;
    finding.change.before = limit;
    finding.change.after = value;
    finding.detail = verdict_format(audit->verdict, "line %zu%s", audit->row->line, remark);
    ARRAY_PUSH(audit->verdict->findings, finding);
}

/* Why a function that has no calls in the profile may still have been called; else NULL. */
static const char *why_uncounted(const struct profile *profile, const struct candidate *candidate)
{
    const char *name = candidate->names[AS_RECORDED], *library = candidate->library;
    bool is_counted = false;
    ARRAY_EACH (process, profile->processes) {
        if (*process->planned && name_matches(process->planned, name, library))
            return NULL;
        is_counted |= (!*process->include || filter_matches(process->include, name, library)) &&
                      !(*process->exclude && filter_matches(process->exclude, name, library));
    }
    return !candidate->is_exported ? "it is not exported, so only --functions counts it"
           : !is_counted           ? "the recording's filter left it out"
                                   : NULL;
}

static void refuse_unknown_name(struct audit *audit)
{
    struct near_names near = { .wanted = audit->row->symbol };
    const struct candidates *lists[] = { &audit->names.ran, budget_names_loaded(&audit->names) };
    const char *other_library = NULL;
    for (size_t i = 0; i < LENGTH_OF(lists); i++) {
        ARRAY_EACH (candidate, *lists[i]) {
            near_names_offer(&near, candidate->names[WITHOUT_PARAMETERS]);
            if (!other_library && pattern_matches_name(&audit->pattern, candidate))
                other_library = candidate->library;
        }
    }
    char *suggestion = near_names_finish(&near);
    const char *unread = audit->names.unread_object;
    struct verdict *verdict = audit->verdict;
    VERDICT_REFUSE(verdict,
                   "line %zu of the budget, %.200s, names no function in any loaded object%s%s",
                   audit->row->line, audit->row->symbol,
                   unread ? verdict_format(verdict, " (but %s could not be read)", unread) : "",
                   other_library ? verdict_format(verdict, "; that name is in %s", other_library)
                                 : suggestion);
    free(suggestion);
}

/* Returns whether the row names any function. A group such as :math always does. */
static bool check_uncalled(struct audit *audit)
{
    if (*audit->row->symbol == ':')
        return true;
    const struct candidate *uncounted = NULL;
    const char *reason = NULL;
    ARRAY_EACH (candidate, *budget_names_loaded(&audit->names)) {
        if (!pattern_matches(&audit->pattern, candidate))
            continue;
        reason = why_uncounted(audit->tallies->profile, candidate);
        if (!reason)
            return true;
        uncounted = candidate;
    }
    if (uncounted)
        cannot_tell(audit, uncounted->names[WITHOUT_PARAMETERS], reason);
    return uncounted;
}

static void add_row_without_calls(struct audit *audit, bool has_gap)
{
    const struct budget_row *row = audit->row;
    struct verdict *verdict = audit->verdict;
    size_t doubts = verdict->doubts.count;
    bool exists = has_gap || check_uncalled(audit);
    struct finding finding = finding_named(row->symbol, row->library, CHECK_BUDGET, MEASURE_CALLS);
    finding.change.before = row->limits[MEASURE_CALLS];
    finding.outcome = !exists                                     ? OUTCOME_UNMATCHED
                      : has_gap || verdict->doubts.count > doubts ? OUTCOME_INCONCLUSIVE
                                                                  : OUTCOME_WITHIN_BUDGET;
    bool passes = finding.outcome == OUTCOME_WITHIN_BUDGET;
    finding.change.after = passes ? 0 : NAN;
    finding.detail = verdict_format(verdict, "line %zu%s", row->line, passes ? ": not called" : "");
    ARRAY_PUSH(verdict->findings, finding);
    if (!exists)
        refuse_unknown_name(audit);
}

static void check_row(struct audit *audit, const struct budget_row *row)
{
    audit->row = row;
    audit->pattern = pattern_of(&audit->names, row->symbol, row->library);
    bool was_called = false;
    ARRAY_EACH (candidate, audit->names.ran) {
        if (audit->last_line[candidate->tally] == row->line ||
            !pattern_matches(&audit->pattern, candidate))
            continue;
        was_called = true;
        audit->last_line[candidate->tally] = row->line;
        for (enum measure measure = 0; measure < MEASURE_COUNT; measure++)
            if (!isnan(row->limits[measure]))
                check_limit(audit, candidate->tally, measure);
    }

    const struct candidate *gap = NULL;
    ARRAY_EACH (candidate, audit->names.gaps)
        if (!gap && pattern_matches(&audit->pattern, candidate))
            gap = candidate;
    if (gap)
        cannot_tell(audit, gap->names[WITHOUT_PARAMETERS], "its count may be short (see --unseen)");
    if (!was_called)
        add_row_without_calls(audit, gap);
}

static bool limits_time(const struct budget *budget)
{
    ARRAY_EACH (row, budget->rows)
        for (enum measure measure = 0; measure < MEASURE_COUNT; measure++)
            if (measure_is_time(measure) && !isnan(row->limits[measure]))
                return true;
    return false;
}

static void conclude(struct verdict *verdict, const struct tallies *tallies)
{
    size_t broken = verdict_count(verdict, CHECK_BUDGET, OUTCOME_OVER_BUDGET);
    size_t unknown = verdict_count(verdict, CHECK_BUDGET, OUTCOME_INCONCLUSIVE) +
                     verdict_count(verdict, CHECK_BUDGET, OUTCOME_UNMATCHED);
    size_t limits = broken + unknown + verdict_count(verdict, CHECK_BUDGET, OUTCOME_WITHIN_BUDGET);
    verdict->results[CHECK_BUDGET] = broken                             ? RESULT_FAIL
                                     : unknown || verdict->doubts.count ? RESULT_INCONCLUSIVE
                                                                        : RESULT_PASS;
    verdict->summaries[CHECK_BUDGET] = verdict_format(
        verdict, "%s of %s limit%s broken", broken ? figure_count(broken).text : "none",
        figure_count(limits).text, text_plural(limits));
    if (fitness_is_filtered(tallies->profile) || tallies->selected)
        VERDICT_CAVEAT(verdict, "The budget does not see the calls that the filters left out.");
}

void budget_judge(struct verdict *verdict, const struct budget *budget,
                  const struct tallies *tallies, struct names *binaries)
{
    if (!fitness_has_times(tallies) && limits_time(budget)) {
        VERDICT_REFUSE(verdict, "the budget limits times, and the mode \"count\" measures none");
        return;
    }
    struct audit audit = {
        .verdict = verdict,
        .tallies = tallies,
        .names = { .tallies = tallies, .binaries = binaries },
        .last_line = allocate(tallies->tallies.count, sizeof *audit.last_line),
    };
    budget_names_list(&audit.names);
    ARRAY_EACH (row, budget->rows)
        if (verdict->refusals.count < MOST_COMPLAINTS)
            check_row(&audit, row);
    conclude(verdict, tallies);
    budget_names_free(&audit.names);
    free(audit.last_line);
}

void budget_free(struct budget *budget)
{
    ARRAY_FREE(budget->rows);
    string_pool_free(&budget->strings);
}
