/* A verdict as test results. */
#ifndef AUDITPROF_GATE_VERDICT_TESTS_H
#define AUDITPROF_GATE_VERDICT_TESTS_H

#include "formats/junit.h"
#include "gate/verdict.h"

/* Each finding is a test, which fails, passes, or is skipped if it is inconclusive. Each refusal is
   an error. */
struct test_suite verdict_tests(const struct verdict *verdict);

#endif
