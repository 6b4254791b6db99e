#include "cli/gate.h"

#include "cli/options.h"
#include "demangle/demangle.h"
#include "files/input.h"
#include "gate/baseline_csv.h"
#include "gate/blame.h"
#include "gate/budget_csv.h"
#include "gate/fitness.h"
#include "gate/junit.h"
#include "gate/sheet.h"
#include "gate/verdict_json.h"
#include "gate/verdict_table.h"

#include <math.h>
#include <string.h>

enum { USUAL_ROWS = 30 };

static const struct demangler demangler = { demangle_full, demangle_plain };

static const char *baseline_path, *budget_path;
static bool expects_baseline, has_thresholds;
static struct comparison_rules rules = { .max_calls_percent = DEFAULT_MAX_CALLS_PERCENT,
                                         .max_time_percent = DEFAULT_MAX_TIME_PERCENT };
static struct baseline baseline;
static struct budget budget;
static struct verdict last_verdict;

static struct error *read_threshold(const char *value, double *percent)
{
    has_thresholds = true;
    *percent = INFINITY;
    return strcasecmp(value, "off") == 0 ? NULL : options_number(value, "%", percent);
}

static struct error *set_max_calls(struct request *request, const char *value)
{
    (void)request;
    return read_threshold(value, &rules.max_calls_percent);
}

static struct error *set_max_time(struct request *request, const char *value)
{
    (void)request;
    return read_threshold(value, &rules.max_time_percent);
}

/* A second file would replace the first, whose limits would then pass unchecked. */
static struct error *set_once(const char **path, const char *value)
{
    if (*path)
        return error_new("it takes one file, and was given twice");
    *path = value;
    return NULL;
}

static struct error *set_baseline(struct request *request, const char *value)
{
    (void)request;
    return set_once(&baseline_path, value);
}

static struct error *set_budget(struct request *request, const char *value)
{
    (void)request;
    return set_once(&budget_path, value);
}

static struct error *read_baseline(void)
{
    if (input_is_profile(baseline_path)) {
        baseline = (struct baseline){ profile_new(DETAIL_SITES), BASELINE_RECORDED, true };
        return error_wrap(input_read(baseline.profile, baseline_path, 0), "baseline");
    }
    char *bytes;
    size_t size;
    struct error *error = sheet_load(baseline_path, &bytes, &size);
    if (!error)
        error = baseline_csv_parse(&baseline, bytes, size);
    free(bytes);
    return error_wrap(error, "baseline %s", baseline_path);
}

static struct error *read_budget(void)
{
    char *bytes;
    size_t size;
    struct error *error = sheet_load(budget_path, &bytes, &size);
    if (!error)
        error = budget_csv_parse(&budget, bytes, size);
    free(bytes);
    return error_wrap(error, "budget %s", budget_path);
}

static struct error *check(struct request *request)
{
    bool compares = baseline_path || expects_baseline;
    if (baseline_path && expects_baseline)
        return request_conflict("baseline", "baseline-command");
    if (has_thresholds && !compares)
        return error_new("--max-calls-increase and --max-time-increase need a baseline");
    if (isinf(rules.max_calls_percent) && isinf(rules.max_time_percent))
        return error_new("with both limits off, there is nothing to compare");
    if ((compares || budget_path) && (request->keys & ~BY_FUNCTION || request->sort))
        return error_new(
            "a verdict is by function, with failures first; leave out --by and --sort");
    TRY(request_protect(request, baseline_path));
    TRY(request_protect(request, budget_path));
    if (baseline_path)
        TRY(read_baseline());
    return budget_path ? read_budget() : NULL;
}

struct error *gate_expect_baseline(struct request *request, const char *option)
{
    if (request->roles[ROLE_VIEW] && request->roles[ROLE_VIEW] != &gate_feature)
        return request_conflict(option, request->role_options[ROLE_VIEW]);
    request->roles[ROLE_VIEW] = &gate_feature;
    request->role_options[ROLE_VIEW] = option;
    expects_baseline = true;
    return NULL;
}

void gate_take_alternated_baseline(struct profile *profile)
{
    baseline = (struct baseline){ profile, BASELINE_ALTERNATED, true };
}

/* With no filter the selection is NULL; else `*selected` is to be freed. */
static struct tallies tally(struct request *request, struct profile *profile, bool **selected)
{
    request_prepare(request, profile, 0);
    *selected = request_filters(request) ? request_select(request, profile) : NULL;
    return tallies_of(profile, *selected, &demangler);
}

/* Finding callers reads the binaries, so a verdict that passes does without. */
static void find_callers(struct request *request, const struct tallies *before,
                         const struct tallies *after)
{
    request_prepare(request, request->profile, NEED_SITES);
    if (baseline.has_callers)
        request_prepare(request, baseline.profile, NEED_SITES);
    blame_callers(&last_verdict, baseline.has_callers ? before : NULL, after);
    if (baseline.profile && !baseline.has_callers &&
        last_verdict.results[CHECK_CALLS] == RESULT_FAIL)
        VERDICT_CAVEAT(&last_verdict,
                       "This baseline has no callers, so each caller shown is only the "
                       "busiest. One made with --by caller has them.");
}

static void judge(struct request *request)
{
    struct verdict *verdict = &last_verdict;
    bool *selected_before = NULL, *selected_after;
    struct tallies before = { 0 }, after = tally(request, request->profile, &selected_after);
    verdict->run_count = after.run_count;
    fitness_check(verdict, &after, "the profile");
    if (baseline.profile) {
        before = tally(request, baseline.profile, &selected_before);
        rules.kind = baseline.kind;
        compare(verdict, &before, &after, &rules);
    }
    if (budget_path && !verdict->refusals.count)
        budget_judge(verdict, &budget, &after, &demangler);
    if (verdict_result(verdict) == RESULT_FAIL)
        find_callers(request, &before, &after);
    if (verdict->results[CHECK_CALLS] == RESULT_FAIL)
        VERDICT_CAVEAT(verdict, "If more calls are intended, as when a cheap function replaces a "
                                "costly one, make this the baseline or --exclude the function.");
    verdict_sort(verdict);
    tallies_free(&before);
    tallies_free(&after);
    free(selected_before);
    free(selected_after);
}

/* The log of a job that fails should say why, wherever the report goes. */
static void announce(const struct request *request, const struct verdict *verdict)
{
    ARRAY_EACH (refusal, verdict->refusals)
        request_notice(request, "no verdict: %s", *refusal);
    if (request->output_path && !verdict->refusals.count) {
        char *headline = verdict_headline(verdict);
        request_notice(request, "%s", headline);
        free(headline);
    }
}

struct error *gate_judge(struct request *request, const struct verdict **verdict)
{
    *verdict = NULL;
    if (!baseline.profile && !budget_path)
        return NULL;
    if (request->from && baseline.profile && baseline.kind >= BASELINE_TABLE)
        return error_new("--from needs a saved profile as the baseline, not a CSV file");
    TRY(request_load(request, WITHOUT_TREE));
    verdict_free(&last_verdict);
    judge(request);
    *verdict = &last_verdict;
    announce(request, &last_verdict);
    ARRAY_EACH (row, budget.rows)
        if (row->limits[MEASURE_CALLS] == 0)
            request_warn_of_unseen(request, row->symbol);

    enum result result = verdict_result(&last_verdict);
    if (result != RESULT_PASS)
        request->exit_status = result == RESULT_FAIL ? EXIT_REGRESSION : EXIT_BAD_INPUT;
    return NULL;
}

static struct error *write_verdict(struct request *request, const struct verdict *verdict)
{
    const struct feature *format = request->roles[ROLE_FORMAT];
    bool for_programs = format && format->every_row;
    size_t most = request_row_limit(request, USUAL_ROWS);
    FILE *stream;
    TRY(request_stream(request, &stream));
    if (format == &junit_feature) {
        junit_write_verdict(stream, verdict);
        return NULL;
    }
    if (format == &json_feature) {
        verdict_json_write(stream, verdict, most);
        return NULL;
    }
    struct table table = { 0 };
    if (for_programs)
        verdict_table_for_programs(&table, verdict, most, true);
    else
        verdict_table_for_people(&table, verdict, most);
    struct error *error = request_write_table(request, &table);
    table_free(&table);
    return error;
}

static struct error *run(struct request *request)
{
    const struct verdict *verdict;
    TRY(gate_judge(request, &verdict));
    if (!verdict)
        return error_new("there is no baseline to compare with");
    bool plain = !request->roles[ROLE_FORMAT] && !request->output_path;
    return plain && verdict->refusals.count ? NULL : write_verdict(request, verdict);
}

static void finish(void)
{
    verdict_free(&last_verdict);
    budget_free(&budget);
    profile_free(baseline.profile);
}

static const struct option_spec options[] = {
    { .name = "baseline",
      .argument = "FILE",
      .help = "compare with a saved profile or a CSV report; exit 1 on a regression",
      .section = SECTION_COMPARING,
      .role = ROLE_VIEW,
      .programs = IN_BOTH,
      .apply = set_baseline },
    { .name = "budget",
      .argument = "FILE",
      .help = "check the limits in a CSV file; exit 1 if one is broken",
      .section = SECTION_COMPARING,
      .role = ROLE_VIEW,
      .programs = IN_BOTH,
      .apply = set_budget },
    { .name = "max-calls-increase",
      .argument = "PERCENT",
      .help = "how much a function's calls may grow, or off (default: 5)",
      .section = SECTION_COMPARING,
      .programs = IN_BOTH,
      .apply = set_max_calls },
    { .name = "max-time-increase",
      .argument = "PERCENT",
      .help = "how much a function's time may grow, or off (default: 10)",
      .section = SECTION_COMPARING,
      .programs = IN_BOTH,
      .apply = set_max_time },
    { 0 },
};

const struct feature gate_feature = {
    .options = options, .check = check, .run = run, .finish = finish
};
