#include "gate/baseline_csv.h"
#include "support/judged.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    struct baseline baseline;
    struct error *error = baseline_csv_parse(&baseline, (const char *)data, size);
    if (!error) {
        struct verdict verdict = { 0 };
        struct tallies tallies = tallies_of(baseline.profile, NULL, &judged_demangler);
        struct comparison_rules rules = { baseline.kind, DEFAULT_MAX_CALLS_PERCENT,
                                          DEFAULT_MAX_TIME_PERCENT };
        compare(&verdict, &tallies, judged_tallies(), &rules);
        judged_finish(&verdict, &tallies);
        tallies_free(&tallies);
    }
    error_free(error);
    profile_free(baseline.profile);
    return 0;
}
