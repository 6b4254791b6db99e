#include "demangle/demangle_limits.h"

enum { USUAL_EXPANSION = 32, ALLOWANCE_BYTES = 64 << 20 };

static size_t spent_bytes;

size_t demangle_output_limit(size_t name_bytes)
{
    size_t usual = name_bytes * USUAL_EXPANSION;
    if (spent_bytes < ALLOWANCE_BYTES || usual > DEMANGLE_MAX_OUTPUT_BYTES)
        return DEMANGLE_MAX_OUTPUT_BYTES;
    return usual;
}

void demangle_spend(size_t name_bytes, size_t output_bytes)
{
    if (output_bytes > name_bytes * USUAL_EXPANSION)
        spent_bytes += output_bytes;
}
