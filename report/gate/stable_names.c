#include "gate/stable_names.h"

#include "base/memory.h"
#include "base/text.h"

#include <string.h>

enum { RUST_HASH_DIGITS = 16 };

char *stable_function_name(const char *name)
{
    static const char *const suffixes[] = { " [clone .",  ".isra.", ".constprop.", ".part.",
                                            ".lto_priv.", ".llvm.", ".__uniq." };
    /* A name that came through our CSV was cleaned on the way. */
    char *stable = text_clean(name);
    for (size_t i = 0; i < LENGTH_OF(suffixes); i++) {
        char *suffix = strstr(stable, suffixes[i]);
        if (suffix)
            *suffix = '\0';
    }
    return stable;
}

char *stable_library_name(const char *library)
{
    char *stable = text_clean(library), *suffix = strstr(stable, ".so.");
    if (suffix)
        suffix[strlen(".so")] = '\0';
    return stable;
}

char *loose_library_name(const char *library)
{
    char *loose = stable_library_name(library), *end = loose;
    for (const char *next = loose; *next; next++) {
        if (*next == '-' && strspn(next + 1, "0123456789abcdef") == RUST_HASH_DIGITS)
            next += RUST_HASH_DIGITS;
        else if (!strchr("0123456789.-_", *next))
            *end++ = *next;
    }
    *end = '\0';
    return loose;
}
