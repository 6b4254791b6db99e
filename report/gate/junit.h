/* JUnit XML, which CI systems show as test results. */
#ifndef AUDITPROF_GATE_JUNIT_H
#define AUDITPROF_GATE_JUNIT_H

#include "formats/table.h"
#include "gate/verdict.h"

/* Each row is a test that passes, and takes its total time. */
void junit_write_table(FILE *stream, const struct table *table);

/* Each finding is a test, which fails, passes, or is skipped if it is inconclusive. Each refusal is
   an error. */
void junit_write_verdict(FILE *stream, const struct verdict *verdict);

#endif
