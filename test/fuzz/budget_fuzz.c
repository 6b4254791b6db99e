#include "gate/budget_csv.h"
#include "support/judged.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    struct budget budget = { 0 };
    struct error *error = budget_csv_parse(&budget, (const char *)data, size);
    if (!error)
        judged_against(NULL, &budget);
    error_free(error);
    budget_free(&budget);
    return 0;
}
