#include "gate/stable_names.h"

#include "base/memory.h"
#include "base/text.h"
#include "common/filter.h"

#include <ctype.h>
#include <string.h>

enum { RUST_HASH_DIGITS = 16 };

#define DIGITS "0123456789"

/* The words that compilers put after a dot, often with a number after another dot. */
#define PART_WORDS "part cold warm eh __part "
#define REGION_WORDS "_omp_fn _omp_cpyfn omp_outlined* _loopfn "
#define CLONE_WORDS                                                                        \
    "isra constprop clone localalias specialized argelim argprom default resolver arch_* " \
    "avx* sse* ssse3 fma* bmi* popcnt _M* "
#define NAMESAKE_WORDS "lto_priv llvm __uniq "

/* Where the last suffix begins, if its word is one of `words`; else NULL. */
static char *last_suffix(char *symbol, const char *words)
{
    char *end = symbol + strlen(symbol), *dot = strrchr(symbol, '.');
    while (dot && dot + 1 + strspn(dot + 1, DIGITS) == end) {
        end = dot;
        dot = memrchr(symbol, '.', end - symbol);
    }
    if (!dot)
        return NULL;
    char *word = format_text("%.*s", (int)(end - dot - 1), dot + 1);
    bool is_listed = filter_words_match(words, word);
    free(word);
    return is_listed ? dot : NULL;
}

static void cut_suffixes(char *symbol, const char *words)
{
    /* Older clangs name a region .omp_outlined., with no function's name before it. */
    for (char *suffix; (suffix = last_suffix(symbol, words)) && suffix != symbol;)
        *suffix = '\0';
}

enum piece piece_of(const char *symbol)
{
    char *stem = format_text("%s", symbol);
    cut_suffixes(stem, CLONE_WORDS NAMESAKE_WORDS);
    enum piece piece = last_suffix(stem, REGION_WORDS) ? PIECE_REGION
                       : last_suffix(stem, PART_WORDS) ? PIECE_PART
                                                       : PIECE_WHOLE;
    free(stem);
    return piece;
}

bool is_c_library(const char *library)
{
    return !*library ||
           filter_matches_library("libc,libm,libpthread,librt,lib[cm]-2,ld-linux*", library);
}

static bool cut_end(char *name, const char *end)
{
    size_t length = strlen(name), cut = strlen(end);
    if (length <= cut || strcmp(name + length - cut, end) != 0)
        return false;
    name[length - cut] = '\0';
    return true;
}

static bool cut_start(char *name, const char *start)
{
    size_t cut = strlen(start);
    if (strncmp(name, start, cut) != 0 || !name[cut])
        return false;
    memmove(name, name + cut, strlen(name + cut) + 1);
    return true;
}

/* glibc names an IFUNC's choices __NAME_PROCESSOR, such as __memmove_avx_unaligned_erms. */
static bool cut_processor(char *name)
{
    static const char processors[] =
        "_sse* _ssse3* _avx* _evex* _fma _fma4 _erms _ia32 _c _generic _asimd _nosimd _simd _sve "
        "_mops _mte _a64fx _falkor _thunderx* _kunpeng _emag _oryon* _zva* _neon _vfp _arm "
        "_noneon ";
    for (char *at = name + strspn(name, "_"); (at = strchr(at, '_')); at++) {
        if (filter_words_match(processors, at)) {
            *at = '\0';
            return true;
        }
    }
    return false;
}

static void cut_c_library_variant(char *name)
{
    static const char *const endings[] = { "_chk", "_2", "_nocancel", "_finite", "_time64" };
    static const char *const starts[] = { "__isoc99_", "__isoc23_", "__ieee754_" };
    bool is_internal = strncmp(name, "__", strlen("__")) == 0;
    bool is_variant = is_internal && cut_processor(name);
    for (size_t i = 0; is_internal && i < LENGTH_OF(endings); i++)
        is_variant |= cut_end(name, endings[i]);
    /* Before glibc 2.33, stat was __xstat. */
    if (filter_words_match("__xstat* __[fl]xstat* ", name)) {
        char *x = strchr(name, 'x');
        memmove(x, x + 1, strlen(x));
        is_variant = true;
    }
    /* sinf64 takes a _Float64, and is no variant of sinf. */
    if (!filter_words_match("*f64 ", name))
        is_variant |= cut_end(name, "64");
    for (size_t i = 0; i < LENGTH_OF(starts); i++)
        cut_start(name, starts[i]);
    if (is_variant)
        cut_start(name, "__");
}

char *stable_symbol(const char *symbol, const char *library)
{
    /* A name that came through our CSV was cleaned on the way. */
    char *stable = text_clean(symbol);
    cut_suffixes(stable, PART_WORDS REGION_WORDS CLONE_WORDS);
    if (is_c_library(library))
        cut_c_library_variant(stable);
    return stable;
}

static void cut_numbers_after(char *name, const char *mark)
{
    for (char *at = name; (at = strstr(at, mark));) {
        at += strlen(mark);
        const char *rest = at + strspn(at, DIGITS);
        memmove(at, rest, strlen(rest) + 1);
    }
}

char *family_name(const char *name)
{
    char *family = text_clean(name), *clone = strstr(family, " [clone .");
    if (clone)
        *clone = '\0';
    cut_suffixes(family, PART_WORDS REGION_WORDS CLONE_WORDS NAMESAKE_WORDS);
    char *dot = strrchr(family, '.');
    if (dot && isdigit((unsigned char)dot[1]) && !dot[1 + strspn(dot + 1, DIGITS)])
        *dot = '\0';
    cut_numbers_after(family, "#");
    cut_numbers_after(family, "$_");
    return family;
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
