#include "gate/verdict.h"

#include "base/text.h"

#include <math.h>
#include <string.h>

enum result verdict_result(const struct verdict *verdict)
{
    if (verdict->refusals.count)
        return RESULT_REFUSED;
    for (size_t check = 0; check < CHECK_COUNT; check++)
        if (verdict->results[check] == RESULT_FAIL)
            return RESULT_FAIL;
    return RESULT_PASS;
}

size_t verdict_count(const struct verdict *verdict, enum check check, enum outcome outcome)
{
    size_t count = 0;
    ARRAY_EACH (finding, verdict->findings)
        count += finding->check == check && finding->outcome == outcome;
    return count;
}

/* The whole run counts only where no function answers for it. */
static size_t count_regressions(const struct verdict *verdict)
{
    size_t count = 0;
    for (enum check check = 0; check < CHECK_BUDGET; check++) {
        size_t of_functions = verdict_count(verdict, check, OUTCOME_REGRESSION);
        count += of_functions ? of_functions : verdict->results[check] == RESULT_FAIL;
    }
    return count;
}

static char *failure_headline(const struct verdict *verdict)
{
    size_t regressions = count_regressions(verdict);
    size_t broken = verdict_count(verdict, CHECK_BUDGET, OUTCOME_OVER_BUDGET);
    if (!broken)
        return format_text("FAIL: %zu regression%s", regressions, text_plural(regressions));
    if (!regressions)
        return format_text("FAIL: %zu limit%s of the budget broken", broken, text_plural(broken));
    return format_text("FAIL: %zu regression%s, and %zu limit%s of the budget broken", regressions,
                       text_plural(regressions), broken, text_plural(broken));
}

char *verdict_headline(const struct verdict *verdict)
{
    enum result result = verdict_result(verdict);
    if (result == RESULT_REFUSED)
        return format_text("NO VERDICT: %s", verdict->refusals.items[0]);
    if (result == RESULT_FAIL)
        return failure_headline(verdict);
    const enum result *results = verdict->results;
    return format_text(
        "PASS%s%s%s", results[CHECK_TIME] == RESULT_INCONCLUSIVE ? "; time is inconclusive" : "",
        results[CHECK_CALLS] == RESULT_INCONCLUSIVE ? "; cannot tell for some functions' calls"
                                                    : "",
        results[CHECK_BUDGET] == RESULT_INCONCLUSIVE ? "; part of the budget could not be checked"
                                                     : "");
}

/* Within a budget, what is closest to its limit counts as largest. */
static double size_of_change(const struct finding *finding)
{
    double size = finding->outcome == OUTCOME_WITHIN_BUDGET
                      ? finding->change.after / finding->change.before
                      : fabs(change_added(&finding->change));
    return isnan(size) ? 0 : size;
}

static int compare_findings(const void *left, const void *right)
{
    const struct finding *a = left, *b = right;
    int order = (int)a->outcome - (int)b->outcome;
    if (!order)
        order = (int)a->check - (int)b->check;
    if (!order)
        order = (int)a->measure - (int)b->measure;
    if (!order)
        order = (size_of_change(a) < size_of_change(b)) - (size_of_change(a) > size_of_change(b));
    if (!order)
        order = strcmp(a->name, b->name);
    return order ? order : strcmp(a->library, b->library);
}

void verdict_finish(struct verdict *verdict)
{
    bool fails = verdict_result(verdict) == RESULT_FAIL;
    ARRAY_EACH (doubt, verdict->doubts) {
        if (fails)
            VERDICT_CAVEAT(verdict, "Also, %s.", *doubt);
        else
            ARRAY_PUSH(verdict->refusals, *doubt);
    }
    ARRAY_FREE(verdict->doubts);
    if (verdict->findings.count)
        qsort(verdict->findings.items, verdict->findings.count, sizeof *verdict->findings.items,
              compare_findings);
}

const char *check_name(enum check check)
{
    static const char *const names[] = { "calls", "time", "bytes", "memory", "budget" };
    return names[check];
}

const char *result_name(enum result result)
{
    static const char *const names[] = {
        [RESULT_NOT_CHECKED] = "not-checked",   [RESULT_PASS] = "pass",
        [RESULT_INCONCLUSIVE] = "inconclusive", [RESULT_FAIL] = "fail",
        [RESULT_REFUSED] = "refused",
    };
    return names[result];
}

const char *outcome_name(enum outcome outcome)
{
    static const char *const names[] = {
        [OUTCOME_REGRESSION] = "regression",
        [OUTCOME_OVER_BUDGET] = "over-budget",
        [OUTCOME_INCONCLUSIVE] = "inconclusive",
        [OUTCOME_UNMATCHED] = "unmatched",
        [OUTCOME_IMPROVED] = "improved",
        [OUTCOME_NEW] = "new",
        [OUTCOME_VANISHED] = "vanished",
        [OUTCOME_TOLERATED] = "tolerated",
        [OUTCOME_WITHIN_BUDGET] = "within-budget",
        [OUTCOME_OK] = "ok",
        [OUTCOME_MOVED] = "moved",
    };
    return names[outcome];
}

struct finding finding_named(const char *name, const char *library, enum check check,
                             enum measure measure)
{
    return (struct finding){
        .check = check,
        .outcome = OUTCOME_OK,
        .measure = measure,
        .name = name,
        .short_name = name,
        .mangled = "",
        .library = library,
        .tally = NO_INDEX,
        .baseline_tally = NO_INDEX,
        .change = { NAN, NAN, NAN, NAN, NAN },
    };
}

struct finding finding_of_whole_run(enum check check, enum measure measure, bool of_selection)
{
    return finding_named(of_selection ? "(selected calls)" : "(whole run)", "", check, measure);
}

void finding_keep_texts(struct finding *finding, struct verdict *verdict)
{
    struct site_source *caller = &finding->caller;
    const char **texts[] = { &finding->name,    &finding->short_name, &finding->mangled,
                             &finding->library, &caller->name,        &caller->short_name,
                             &caller->mangled,  &caller->library,     &caller->file };
    for (size_t i = 0; i < LENGTH_OF(texts); i++)
        *texts[i] = string_pool_intern(&verdict->strings, *texts[i]);
}

double finding_change_percent(const struct finding *finding)
{
    return finding->change.before > 0 ? 100 * (finding->change.after / finding->change.before - 1)
                                      : NAN;
}

void verdict_free(struct verdict *verdict)
{
    ARRAY_FREE(verdict->refusals);
    ARRAY_FREE(verdict->caveats);
    ARRAY_FREE(verdict->doubts);
    ARRAY_FREE(verdict->whole_run);
    ARRAY_FREE(verdict->findings);
    string_pool_free(&verdict->strings);
    *verdict = (struct verdict){ 0 };
}
