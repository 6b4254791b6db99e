#include "gate/verdict_tests.h"

#include "gate/verdict_table.h"

static struct test test_of_finding(const struct finding *finding)
{
    bool unsettled =
        finding->outcome == OUTCOME_INCONCLUSIVE || finding->outcome == OUTCOME_UNMATCHED;
    return (struct test){
        .status = finding_fails(finding) ? TEST_FAILED
                  : unsettled            ? TEST_SKIPPED
                                         : TEST_PASSED,
        .group = check_name(finding->check),
        .name = format_text("%s%s%s: %s", finding->name, *finding->library ? " in " : "",
                            finding->library, measure_title(finding->measure)),
        .message = finding_sentence(finding),
    };
}

struct test_suite verdict_tests(const struct verdict *verdict)
{
    struct test_suite suite = { 0 };
    for (size_t i = 0; i < verdict->refusals.count; i++)
        ARRAY_PUSH(suite.tests,
                   (struct test){ TEST_ERRED, "verdict", format_text("refusal %zu", i + 1),
                                  format_text("%s", verdict->refusals.items[i]), 0 });
    /* A check that failed has its findings to say so. */
    for (enum check check = 0; check < CHECK_COUNT; check++) {
        enum result result = verdict->results[check];
        if (verdict->summaries[check] && result != RESULT_FAIL)
            ARRAY_PUSH(suite.tests,
                       (struct test){
                           result == RESULT_PASS ? TEST_PASSED : TEST_SKIPPED, "verdict",
                           format_text("%s", check_name(check)),
                           format_text("%s; %s", result_name(result), verdict->summaries[check]),
                           0 });
    }
    ARRAY_EACH (finding, verdict->whole_run)
        ARRAY_PUSH(suite.tests, test_of_finding(finding));
    /* An unchanged time is no test of its own: it may not have been put to any. */
    ARRAY_EACH (finding, verdict->findings)
        if (finding->check != CHECK_TIME || finding->outcome != OUTCOME_OK)
            ARRAY_PUSH(suite.tests, test_of_finding(finding));

    ARRAY_PUSH(suite.remarks, verdict_headline(verdict));
    ARRAY_EACH (caveat, verdict->caveats)
        ARRAY_PUSH(suite.remarks, format_text("%s", *caveat));
    return suite;
}
