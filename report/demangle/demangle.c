#include "demangle/demangle.h"

#include "base/memory.h"
#include "base/text.h"
#include "demangle/demangle_guard.h"
#include "demangle/demangle_sun.h"
#include "demangle/outline.h"

#include <ctype.h>
#include <libiberty/demangle.h>
#include <stdlib.h>
#include <string.h>

/* libiberty has no option for this in D, where only attributes follow the parameters. */
static void cut_d_parameters(char *name)
{
    char *at = strrchr(name, ')');
    if (!at || strchr(at, '.'))
        return;
    for (int depth = 0; at > name; at--) {
        depth += (*at == ')') - (*at == '(');
        if (depth == 0) {
            if (at[-1] != '!')
                *at = '\0';
            return;
        }
    }
}

static char *demangle_cxx(const char *name, bool with_signature)
{
    enum { PLAIN = DMGL_GNU_V3 | DMGL_ANSI, FULL = PLAIN | DMGL_PARAMS | DMGL_VERBOSE };
    char *text = demangle_guarded(name, with_signature ? FULL : PLAIN);
    char *outline = text ? NULL : outline_of(name, with_signature);
    if (!outline)
        return text;
    if (with_signature)
        text = demangle_guarded(name, PLAIN);
    if (!text)
        text = demangle_guarded(outline, PLAIN);
    free(outline);
    const char *clone = strchr(name, '.');
    if (text && with_signature && clone)
        append_text(&text, " [clone %s]", clone);
    return text;
}

static char *demangle(const char *name, bool with_signature)
{
    if (name[0] != '_')
        return NULL;
    if (text_starts_with(name, "__1c"))
        return strlen(name) <= DEMANGLE_MAX_INPUT_BYTES
                   ? demangle_sun(name, strlen(name), with_signature)
                   : NULL;
    if (name[1] == 'D' && (isdigit((unsigned char)name[2]) || strcmp(name, "_Dmain") == 0)) {
        char *text = demangle_guarded(name, DMGL_DLANG);
        if (text && !with_signature)
            cut_d_parameters(text);
        return text;
    }
    /* An older Rust name is also a valid C++ name, which ends in a hash. */
    bool may_be_rust = name[1] == 'R' || (text_starts_with(name, "_ZN") && strstr(name, "17h"));
    char *text = may_be_rust ? demangle_guarded(name, DMGL_RUST) : NULL;
    if (text || (name[1] != 'Z' && !text_starts_with(name, "_GLOBAL_")))
        return text;
    return demangle_cxx(name, with_signature);
}

char *demangle_full(const char *name)
{
    return demangle(name, true);
}

char *demangle_plain(const char *name)
{
    return demangle(name, false);
}

/* The length of "operator<<" or the like at `text`, whose angle brackets do not nest; or 0. */
static size_t angled_operator_bytes(const char *text)
{
    static const char *const signs[] = { "<=>", "<<=", ">>=", "->*", "<<", ">>",
                                         "<=",  ">=",  "->",  "<",   ">" };
    if (!text_starts_with(text, "operator"))
        return 0;
    for (size_t i = 0; i < LENGTH_OF(signs); i++)
        if (text_starts_with(text + strlen("operator"), signs[i]))
            return strlen("operator") + strlen(signs[i]);
    return 0;
}

/* From a '<' to its '>'; NULL if they do not balance. */
static const char *closing_angle(const char *at)
{
    for (int depth = 0; *at; at++) {
        at += angled_operator_bytes(at);
        if (text_starts_with(at, "->"))
            at++;
        else if (*at == '<')
            depth++;
        else if (*at == '>' && --depth == 0)
            return at;
        else if (!*at)
            break;
    }
    return NULL;
}

char *demangle_short(const char *name)
{
    char *text = demangle_plain(name);
    if (!text && strchr(name, '<'))
        text = format_text("%s", name);
    if (!text)
        return NULL;
    char *out = text;
    for (const char *in = text; *in;) {
        size_t kept = angled_operator_bytes(in);
        /* Rust's "<Type as Trait>::method" and "::<impl Type>::method" name what is called. */
        bool arguments =
            *in == '<' && out != text && out[-1] != '<' && !text_starts_with(in, "<impl ");
        const char *end = arguments ? closing_angle(in) : NULL;
        if (end) {
            *out++ = '<';
            in = end;
        } else if (text_starts_with(in, "[abi:") && (end = strchr(in, ']'))) {
            in = end + 1;
            continue;
        } else if (text_starts_with(in, "::__cxx11::") || text_starts_with(in, "::__1::")) {
            in = strchr(in + strlen("::"), ':'); /* a standard library's inline namespace */
            continue;
        } else if (arguments) {
            kept = strlen(in);
        }
        kept += kept == 0;
        memmove(out, in, kept);
        out += kept;
        in += kept;
    }
    *out = '\0';
    return text;
}
