/* The input's first line is a setting's value, and its second a name to match against it. */
#include "common/filter.h"
#include "common/setting_values.h"

#include <stdlib.h>
#include <string.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    const uint8_t *line_end = size ? memchr(data, '\n', size) : NULL;
    size_t length = line_end ? (size_t)(line_end - data) : size;
    char *value = strndup((const char *)data, length);
    char *name = line_end ? strndup((const char *)line_end + 1, size - length - 1) : strdup("");
    enum rec_mode mode = REC_MODE_TIME;
    unsigned megabytes = 0;

    if (!setting_parse_mode(value, &mode) && mode > REC_MODE_COUNT)
        abort();
    if (!setting_parse_megabytes(value, &megabytes) && megabytes != strtoul(value, NULL, 10))
        abort();
    filter_problem(value);
    filter_matches_library(value, name);
    /* Knowing the library can only rule a match out, and only if the list names one. */
    bool in_any = filter_matches(value, name, NULL), in_one = filter_matches(value, name, name);
    if (in_one != in_any && (in_one || !filter_names_libraries(value)))
        abort();
    for (const char *rest = value; (length = filter_next_item(&rest));)
        rest += length;
    free(value);
    free(name);
    return 0;
}
