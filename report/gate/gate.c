#include "gate/gate.h"

#include "base/notice.h"
#include "demangle/demangle.h"
#include "files/input.h"
#include "gate/blame.h"
#include "gate/budget_csv.h"
#include "gate/fitness.h"
#include "gate/sheet.h"
#include "gate/verdict_json.h"
#include "gate/verdict_table.h"
#include "gate/verdict_tests.h"
#include "query/selection.h"

enum { USUAL_ROWS = 30 };

static const struct demangler demangler = { demangle_full, demangle_plain };

static struct error *read_baseline(struct baseline *baseline, const char *path)
{
    if (input_is_profile(path)) {
        *baseline = (struct baseline){ profile_new(DETAIL_SITES), BASELINE_RECORDED, true };
        return error_wrap(input_read(baseline->profile, path, 0), "baseline");
    }
    char *bytes;
    size_t size;
    struct error *error = sheet_load(path, &bytes, &size);
    if (!error)
        error = baseline_csv_parse(baseline, bytes, size);
    free(bytes);
    return error_wrap(error, "baseline %s", path);
}

static struct error *read_budget(struct budget *budget, const char *path)
{
    char *bytes;
    size_t size;
    struct error *error = sheet_load(path, &bytes, &size);
    if (!error)
        error = budget_csv_parse(budget, bytes, size);
    free(bytes);
    return error_wrap(error, "budget %s", path);
}

struct error *gate_open(struct gate *gate, const struct gate_options *options)
{
    *gate = (struct gate){ .options = options };
    if (options->baseline_path)
        TRY(read_baseline(&gate->baseline, options->baseline_path));
    return options->budget_path ? read_budget(&gate->budget, options->budget_path) : NULL;
}

void gate_take_alternated_baseline(struct gate *gate, struct profile *profile)
{
    gate->baseline = (struct baseline){ profile, BASELINE_ALTERNATED, true };
}

/* With no filter the selection is NULL; else `*selected` is to be freed. */
static struct tallies tally(struct report *report, struct profile *profile, bool **selected)
{
    names_demangle(&report->names, profile);
    *selected = filters_given(&report->query->filters)
                    ? selection_of(&report->query->filters, profile)
                    : NULL;
    return tallies_of(profile, *selected, &demangler);
}

/* Finding callers reads the binaries, so a verdict that passes does without. */
static void find_callers(struct gate *gate, struct report *report, const struct tallies *before,
                         const struct tallies *after)
{
    names_resolve(&report->names, report->profile);
    if (gate->baseline.has_callers)
        names_resolve(&report->names, gate->baseline.profile);
    blame_callers(&gate->verdict, gate->baseline.has_callers ? before : NULL, after);
    if (gate->baseline.profile && !gate->baseline.has_callers &&
        gate->verdict.results[CHECK_CALLS] == RESULT_FAIL)
        VERDICT_CAVEAT(&gate->verdict,
                       "This baseline has no callers, so each caller shown is only the "
                       "busiest. One made with --by caller has them.");
}

static void judge(struct gate *gate, struct report *report)
{
    const struct gate_options *options = gate->options;
    struct verdict *verdict = &gate->verdict;
    bool *selected_before = NULL, *selected_after;
    struct tallies before = { 0 }, after = tally(report, report->profile, &selected_after);
    verdict->run_count = after.run_count;
    fitness_check(verdict, &after, "the profile");
    if (gate->baseline.profile) {
        before = tally(report, gate->baseline.profile, &selected_before);
        struct comparison_rules rules = {
            .kind = gate->baseline.kind,
            .max_calls_percent = threshold_percent(options->max_calls, DEFAULT_MAX_CALLS_PERCENT),
            .max_time_percent = threshold_percent(options->max_time, DEFAULT_MAX_TIME_PERCENT),
        };
        compare(verdict, &before, &after, &rules);
    }
    if (options->budget_path && !verdict->refusals.count)
        budget_judge(verdict, &gate->budget, &after, &demangler);
    if (verdict_result(verdict) == RESULT_FAIL)
        find_callers(gate, report, &before, &after);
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
static void announce(const struct report *report, const struct verdict *verdict)
{
    ARRAY_EACH (refusal, verdict->refusals)
        notice("no verdict: %s", *refusal);
    if (report->query->output_path && !verdict->refusals.count) {
        char *headline = verdict_headline(verdict);
        notice("%s", headline);
        free(headline);
    }
}

struct error *gate_judge(struct gate *gate, struct report *report)
{
    if (!gate->baseline.profile && !gate->options->budget_path)
        return error_new("there is no baseline to compare with");
    if (report->query->filters.from && gate->baseline.profile &&
        gate->baseline.kind >= BASELINE_TABLE)
        return error_new("--from needs a saved profile as the baseline, not a CSV file");
    judge(gate, report);
    announce(report, &gate->verdict);
    ARRAY_EACH (row, gate->budget.rows)
        if (row->limits[MEASURE_CALLS] == 0)
            selection_warn_of_unseen(report->profile, row->symbol);
    return NULL;
}

struct error *gate_show(const struct gate *gate, struct report *report)
{
    const struct query *query = report->query;
    const struct verdict *verdict = &gate->verdict;
    /* The refusals are on the terminal already. */
    if (!query->format && !query->output_path && verdict->refusals.count)
        return NULL;
    size_t most = sink_row_limit(query, USUAL_ROWS);
    struct table table = report_table(report);
    if (query->format && query->format->for_programs)
        verdict_table_for_programs(&table, verdict, most, true);
    else
        verdict_table_for_people(&table, verdict, most);
    json_t *json = verdict_json(verdict, most);
    struct test_suite tests = verdict_tests(verdict);
    struct error *error = sink_write(&report->sink, &(struct document){ &table, json, &tests });
    test_suite_free(&tests);
    json_decref(json);
    table_free(&table);
    return error;
}

void gate_free(struct gate *gate)
{
    verdict_free(&gate->verdict);
    budget_free(&gate->budget);
    profile_free(gate->baseline.profile);
}
