#include "formats/junit.h"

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
    static const char *const elements[TEST_STATUS_COUNT] = { "system-out", "failure", "error",
                                                             "skipped" };
    fprintf(stream, "    <testcase classname=\"auditprof.%s\" name=\"", test->group);
    write_text(stream, test->name);
    fprintf(stream, "\" time=\"%.6f\"><%s", test->ns / 1e9, elements[test->status]);
    if (test->status != TEST_PASSED) {
        fputs(" message=\"", stream);
        write_text(stream, test->message);
        fputc('"', stream);
    }
    fputc('>', stream);
    write_text(stream, test->message);
    fprintf(stream, "</%s></testcase>\n", elements[test->status]);
}

void junit_write(FILE *stream, const struct test_suite *suite)
{
    size_t counts[TEST_STATUS_COUNT] = { 0 };
    ARRAY_EACH (test, suite->tests)
        counts[test->status]++;
    char *totals = format_text("name=\"auditprof\" tests=\"%zu\" failures=\"%zu\" errors=\"%zu\"",
                               suite->tests.count, counts[TEST_FAILED], counts[TEST_ERRED]);
    fprintf(stream,
            "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites %s>\n"
            "  <testsuite %s skipped=\"%zu\">\n",
            totals, totals, counts[TEST_SKIPPED]);
    free(totals);
    ARRAY_EACH (test, suite->tests)
        write_test(stream, test);
    fputs("    <system-out>", stream);
    ARRAY_EACH (remark, suite->remarks) {
        write_text(stream, *remark);
        fputc('\n', stream);
    }
    fputs("</system-out>\n  </testsuite>\n</testsuites>\n", stream);
}

void test_suite_free(struct test_suite *suite)
{
    ARRAY_EACH (test, suite->tests) {
        free(test->name);
        free(test->message);
    }
    ARRAY_EACH (remark, suite->remarks)
        free(*remark);
    ARRAY_FREE(suite->tests);
    ARRAY_FREE(suite->remarks);
}

/* Named by the texts and IDs that people would see. */
static struct test test_of_row(const struct table *table, size_t row, size_t time_column)
{
    struct test test = { .status = TEST_PASSED,
                         .group = "profile",
                         .message = format_text("%s", "") };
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
    struct test_suite suite = { 0 };
    size_t time_column = table_find_column(table, "total_ns");
    for (size_t row = 0; row < table_row_count(table); row++)
        ARRAY_PUSH(suite.tests, test_of_row(table, row, time_column));
    ARRAY_EACH (heading, table->headings)
        ARRAY_PUSH(suite.remarks, format_text("%s", *heading));
    ARRAY_EACH (footnote, table->footnotes)
        ARRAY_PUSH(suite.remarks, format_text("%s", *footnote));
    junit_write(stream, &suite);
    test_suite_free(&suite);
}
