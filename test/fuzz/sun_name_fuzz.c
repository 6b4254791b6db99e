#include "demangle/demangle.h"
#include "demangle/demangle_sun.h"

#include <stdint.h>
#include <stdlib.h>
#include <string.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    char *full = demangle_sun((const char *)data, size, true);
    char *plain = demangle_sun((const char *)data, size, false);
    if (full && (strlen(full) > DEMANGLE_MAX_OUTPUT_BYTES || (plain && !strstr(full, plain))))
        abort();
    free(full);
    free(plain);
    return 0;
}
