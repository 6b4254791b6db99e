#include "gate/gate.h"

#include "base/notice.h"
#include "base/output.h"
#include "files/input.h"
#include "formats/markdown.h"
#include "gate/budget_csv.h"
#include "gate/judge.h"
#include "gate/sheet.h"
#include "gate/verdict_json.h"
#include "gate/verdict_table.h"
#include "gate/verdict_tests.h"

enum { USUAL_ROWS = 30 };

static struct error *read_baseline(struct baseline *baseline, const char *path)
{
    if (input_is_profile(path)) {
        *baseline = (struct baseline){ profile_new(DETAIL_PROGRAMS), .has_callers = true };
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
    gate->baseline = (struct baseline){ profile, .has_callers = true };
}

static struct evidence evidence_of(const struct gate *gate, struct report *report)
{
    return (struct evidence){
        .profile = report->profile,
        .baseline = gate->baseline,
        .rules = { gate_limits(gate->options), gate->options->design, gate->baseline.from_table,
                   gate->adds_native_pairs ? &gate->native : NULL },
        .budget = gate->options->budget_path ? &gate->budget : NULL,
        .names = &report->names,
        .with_wrappers = { gate->baseline_with_wrappers, gate->profile_with_wrappers },
    };
}

static struct evidence evidence_so_far(const struct gate *gate, struct report *report,
                                       struct profile *baseline, struct profile *profile)
{
    struct evidence evidence = evidence_of(gate, report);
    evidence.profile = profile;
    evidence.baseline = (struct baseline){ baseline, .has_callers = true };
    return evidence;
}

enum next_pair gate_next_pair(struct gate *gate, struct report *report, struct profile *baseline,
                              struct profile *profile)
{
    struct evidence evidence = evidence_so_far(gate, report, baseline, profile);
    enum next_pair next = judge_next_pair(&evidence);
    gate->adds_native_pairs |= next == NEXT_NATIVE;
    return next;
}

void gate_add_native_run(struct gate *gate, bool is_baseline, const struct run *run)
{
    struct native_runs *runs = is_baseline ? &gate->native.before : &gate->native.after;
    ARRAY_PUSH(*runs, *run);
}

char *gate_possible_wrappers(const struct gate *gate, struct report *report,
                             struct profile *baseline, struct profile *profile)
{
    struct evidence evidence = evidence_so_far(gate, report, baseline, profile);
    return judge_possible_wrappers(&evidence);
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

static struct error *write_summary(const struct verdict *verdict, const char *path)
{
    struct output output;
    TRY(output_open(&output, path, stdout));
    struct table table = { 0 };
    verdict_table_for_people(&table, verdict, USUAL_ROWS);
    markdown_write(output.stream, &table);
    table_free(&table);
    return output_close(&output, NULL);
}

struct error *gate_judge(struct gate *gate, struct report *report)
{
    if (!gate->baseline.profile && !gate->options->budget_path)
        return error_new("there is no baseline to compare with");
    if (report->query->filters.from && gate->baseline.from_table)
        return error_new("--from needs a saved profile as the baseline, not a CSV file");
    struct evidence evidence = evidence_of(gate, report);
    judge(&gate->verdict, &evidence);
    announce(report, &gate->verdict);
    const char *summary_path = gate->options->summary_path;
    return summary_path ? write_summary(&gate->verdict, summary_path) : NULL;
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
    ARRAY_FREE(gate->native.before);
    ARRAY_FREE(gate->native.after);
    verdict_free(&gate->verdict);
    budget_free(&gate->budget);
    profile_free(gate->baseline.profile);
    profile_free(gate->baseline_with_wrappers);
    profile_free(gate->profile_with_wrappers);
}
