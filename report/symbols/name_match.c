#include "symbols/name_match.h"

#include "common/filter.h"
#include "demangle/demangle.h"

#include <stdlib.h>
#include <string.h>

static bool spelling_matches(const char *list, const char *spelling, const char *library)
{
    return spelling && (strcmp(list, spelling) == 0 || filter_matches(list, spelling, library));
}

bool name_matches(const char *list, const char *mangled, const char *library)
{
    if (spelling_matches(list, mangled, library))
        return true;
    char *full = demangle_full(mangled);
    bool matches = spelling_matches(list, full, library);
    if (full && !matches) {
        char *plain = demangle_plain(mangled);
        matches = spelling_matches(list, plain, library);
        free(plain);
    }
    free(full);
    return matches;
}
