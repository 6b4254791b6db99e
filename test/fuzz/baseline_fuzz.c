#include "gate/baseline_csv.h"
#include "support/judged.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    struct baseline baseline;
    struct error *error = baseline_csv_parse(&baseline, (const char *)data, size);
    if (!error)
        judged_against(&baseline, NULL);
    error_free(error);
    profile_free(baseline.profile);
    return 0;
}
