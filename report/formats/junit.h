/* JUnit XML, which CI systems show as test results. */
#ifndef AUDITPROF_FORMATS_JUNIT_H
#define AUDITPROF_FORMATS_JUNIT_H

#include "formats/table.h"

enum test_status { TEST_PASSED, TEST_FAILED, TEST_ERRED, TEST_SKIPPED, TEST_STATUS_COUNT };

struct test {
    enum test_status status;
    const char *group;
    char *name, *message; /* the suite's to free, like its remarks */
    double ns;
};

/* Empty when zeroed. */
struct test_suite {
    ARRAY(struct test) tests;
    ARRAY(char *) remarks;
};

void junit_write(FILE *stream, const struct test_suite *suite);

/* Each row is a test that passes, and takes its total time. */
void junit_write_table(FILE *stream, const struct table *table);

void test_suite_free(struct test_suite *suite);

#endif
