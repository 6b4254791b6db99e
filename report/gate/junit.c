#include "gate/junit.h"

#include "gate/verdict_table.h"

enum status { PASSED, FAILED, ERRED, SKIPPED, STATUS_COUNT };

struct test {
    enum status status;
    const char *group;
    char *name, *message;
    double ns;
};

struct suite {
    ARRAY(struct test) tests;
    ARRAY(const char *) remarks;
};

static void write_text(FILE *stream, const char *text)
{
    char *clean = text_clean(text);
    for (const char *at = clean; *at; at++) {
        const char *entity = *at == '<'   ? "&lt;"
                             : *at == '>' ? "&gt;"
                             : *at == '&' ? "&amp;"
                             : *at == '"' ? "&quot;"
                                          : NULL;
        if (entity)
            fputs(entity, stream);
        else
            fputc(*at, stream);
    }
    free(clean);
}

static void write_test(FILE *stream, const struct test *test)
{
    static const char *const elements[STATUS_COUNT] = { "system-out", "failure", "error",
                                                        "skipped" };
    fprintf(stream, "    <testcase classname=\"auditprof.%s\" name=\"", test->group);
    write_text(stream, test->name);
    fprintf(stream, "\" time=\"%.6f\"><%s", test->ns / 1e9, elements[test->status]);
    if (test->status != PASSED) {
        fputs(" message=\"", stream);
        write_text(stream, test->message);
        fputc('"', stream);
    }
    fputc('>', stream);
    write_text(stream, test->message);
    fprintf(stream, "</%s></testcase>\n", elements[test->status]);
}

/* Frees the suite. */
static void write_suite(FILE *stream, struct suite *suite)
{
    size_t counts[STATUS_COUNT] = { 0 };
    ARRAY_EACH (test, suite->tests)
        counts[test->status]++;
    char *totals = format_text("name=\"auditprof\" tests=\"%zu\" failures=\"%zu\" errors=\"%zu\"",
                               suite->tests.count, counts[FAILED], counts[ERRED]);
    fprintf(stream,
            "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites %s>\n"
            "  <testsuite %s skipped=\"%zu\">\n",
            totals, totals, counts[SKIPPED]);
    free(totals);
    ARRAY_EACH (test, suite->tests) {
        write_test(stream, test);
        free(test->name);
        free(test->message);
    }
    fputs("    <system-out>", stream);
    ARRAY_EACH (remark, suite->remarks) {
        write_text(stream, *remark);
        fputc('\n', stream);
    }
    fputs("</system-out>\n  </testsuite>\n</testsuites>\n", stream);
    ARRAY_FREE(suite->tests);
    ARRAY_FREE(suite->remarks);
}

/* Named by the texts and IDs that people would see. */
static struct test test_of_row(const struct table *table, size_t row, size_t time_column)
{
    struct test test = { .status = PASSED, .group = "profile", .message = format_text("%s", "") };
    for (size_t i = 0; i < table->columns.count; i++) {
        const struct column *column = &table->columns.items[i];
        const struct cell *cell = table_cell(table, row, i);
        if (cell->kind == CELL_EMPTY)
            continue;
        struct figure figure = { "" };
        if (cell->kind != CELL_TEXT)
            figure = cell_for_programs(cell, column->type);
        const char *text = cell->kind == CELL_TEXT ? cell->text : figure.text;
        if (column->title && (column->type == COLUMN_TEXT || column->type == COLUMN_ID))
            append_text(&test.name, "%s%s", test.name ? " " : "", text);
        if (column->key)
            append_text(&test.message, "%s%s=%s", *test.message ? "; " : "", column->key, text);
        if (i == time_column)
            test.ns = cell->kind == CELL_REAL ? cell->real : (double)cell->integer;
    }
    if (!test.name)
        test.name = format_text("row %zu", row + 1);
    return test;
}

void junit_write_table(FILE *stream, const struct table *table)
{
    struct suite suite = { 0 };
    size_t time_column = table_find_column(table, "total_ns");
    for (size_t row = 0; row < table_row_count(table); row++)
        ARRAY_PUSH(suite.tests, test_of_row(table, row, time_column));
    ARRAY_EACH (heading, table->headings)
        ARRAY_PUSH(suite.remarks, *heading);
    ARRAY_EACH (footnote, table->footnotes)
        ARRAY_PUSH(suite.remarks, *footnote);
    write_suite(stream, &suite);
}

static struct test test_of_finding(const struct finding *finding)
{
    bool unsettled =
        finding->outcome == OUTCOME_INCONCLUSIVE || finding->outcome == OUTCOME_UNMATCHED;
    return (struct test){
        .status = finding_fails(finding) ? FAILED
                  : unsettled            ? SKIPPED
                                         : PASSED,
        .group = check_name(finding->check),
        .name = format_text("%s%s%s: %s", finding->name, *finding->library ? " in " : "",
                            finding->library, measure_title(finding->measure)),
        .message = finding_sentence(finding),
    };
}

void junit_write_verdict(FILE *stream, const struct verdict *verdict)
{
    struct suite suite = { 0 };
    for (size_t i = 0; i < verdict->refusals.count; i++)
        ARRAY_PUSH(suite.tests, (struct test){ ERRED, "verdict", format_text("refusal %zu", i + 1),
                                               format_text("%s", verdict->refusals.items[i]), 0 });
    /* A check that failed has its findings to say so. */
    for (enum check check = 0; check < CHECK_COUNT; check++) {
        enum result result = verdict->results[check];
        if (verdict->summaries[check] && result != RESULT_FAIL)
            ARRAY_PUSH(suite.tests, (struct test){ result == RESULT_PASS ? PASSED : SKIPPED,
                                                   "verdict", format_text("%s", check_name(check)),
                                                   format_text("%s; %s", result_name(result),
                                                               verdict->summaries[check]),
                                                   0 });
    }
    /* An unchanged time is no test of its own: it may not have been put to any. */
    ARRAY_EACH (finding, verdict->findings)
        if (finding->check != CHECK_TIME || finding->outcome != OUTCOME_OK)
            ARRAY_PUSH(suite.tests, test_of_finding(finding));

    char *headline = verdict_headline(verdict);
    ARRAY_PUSH(suite.remarks, headline);
    ARRAY_EACH (caveat, verdict->caveats)
        ARRAY_PUSH(suite.remarks, *caveat);
    write_suite(stream, &suite);
    free(headline);
}
