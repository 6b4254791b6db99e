#include "query/option.h"

#include "common/filter.h"

#include <ctype.h>
#include <errno.h>
#include <inttypes.h>
#include <math.h>
#include <string.h>

struct error *option_set_flag(void *flag, const char *value)
{
    (void)value;
    *(bool *)flag = true;
    return NULL;
}

struct error *option_set_text(void *text, const char *value)
{
    *(const char **)text = value;
    return NULL;
}

struct error *option_integer(const char *text, uint64_t least, uint64_t most, uint64_t *integer)
{
    char *end;
    errno = 0;
    *integer = strtoull(text, &end, 10);
    if (!isdigit((unsigned char)*text) || *end || errno || *integer < least || *integer > most)
        return error_new("'%s' is not a whole number from %" PRIu64 " to %" PRIu64, text, least,
                         most);
    return NULL;
}

struct error *option_number(const char *text, const char *unit, double *number)
{
    char *end;
    *number = strtod(text, &end);
    if (end == text || !isfinite(*number) || *number < 0 ||
        (*end && (!unit || strcmp(end, unit) != 0)))
        return error_new("'%s' is not a number of 0 or more, such as 2.5", text);
    return NULL;
}

struct error *option_add_filter(void *list, const char *globs)
{
    const char *problem = filter_problem(globs);
    if (problem)
        return error_new("'%s': %s", globs, problem);
    append_text(list, "%s%s", *(char **)list ? "," : "", globs);
    return NULL;
}

struct error *option_conflict(const char *option, const char *other_option)
{
    return error_new("--%s and --%s cannot be combined", option, other_option);
}
