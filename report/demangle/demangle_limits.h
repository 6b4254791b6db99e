/* How much the demanglers take and give. A short name can ask for exponential output. */
#ifndef AUDITPROF_DEMANGLE_DEMANGLE_LIMITS_H
#define AUDITPROF_DEMANGLE_DEMANGLE_LIMITS_H

#include <stddef.h>

enum {
    DEMANGLE_MAX_INPUT_BYTES = 16384,
    DEMANGLE_MAX_OUTPUT_BYTES = 262144,
};

/* How long the result for a name of this length may be. Unusually long results draw on an
   allowance for the whole process, so report each, finished or not, to demangle_spend. */
size_t demangle_output_limit(size_t name_bytes);
void demangle_spend(size_t name_bytes, size_t output_bytes);

#endif
