#include "plan/selection.h"

#include "base/near_names.h"
#include "common/filter.h"
#include "demangle/demangle.h"
#include "plan/inlining.h"
#include "symbols/binary_private.h"
#include "symbols/name_match.h"

#include <string.h>

struct selection selection_new(const char *globs)
{
    struct selection selection = { .globs = globs };
    for (size_t length; (length = filter_next_item(&globs)); globs += length)
        ARRAY_PUSH(selection.each, format_text("%.*s", (int)length, globs));
    selection.has_matched = allocate_shared(selection.each.count * sizeof(bool));
    return selection;
}

void selection_free(struct selection *selection)
{
    free_shared(selection->has_matched, selection->each.count * sizeof(bool));
    ARRAY_EACH (glob, selection->each)
        free(*glob);
    ARRAY_FREE(selection->each);
}

const char *selection_unmatched(const struct selection *selection)
{
    for (size_t i = 0; i < selection->each.count; i++)
        if (!selection->has_matched[i])
            return selection->each.items[i];
    return NULL;
}

bool selection_may_match_in(const struct selection *selection, const char *library)
{
    ARRAY_EACH (glob, selection->each)
        if (!filter_names_libraries(*glob) ||
            filter_matches_library(strrchr(*glob, '@') + 1, library))
            return true;
    return false;
}

/* A compiler's copy, such as parse.constprop.0, answers to its function's name. */
static bool matches(const char *globs, const char *name, const char *library)
{
    if (name_matches(globs, name, library))
        return true;
    const char *suffix = strchr(name, '.');
    if (!suffix || suffix[1] == '.')
        return false;
    char *stem = format_text("%.*s", (int)(suffix - name), name);
    bool stem_matches = name_matches(globs, stem, library);
    free(stem);
    return stem_matches;
}

/* With `whole`, the list was one name with commas in it. */
static void cross_off(struct selection *selection, const char *name, const char *library,
                      bool whole)
{
    for (size_t i = 0; i < selection->each.count; i++)
        if (!selection->has_matched[i] &&
            (whole || matches(selection->each.items[i], name, library)))
            selection->has_matched[i] = true;
}

static bool is_whole_name(const char *globs, const char *name)
{
    char *full = demangle_full(name), *plain = demangle_plain(name);
    bool same = (full && strcmp(full, globs) == 0) || (plain && strcmp(plain, globs) == 0);
    free(full);
    free(plain);
    return same;
}

const char *selection_match(struct selection *selection, const struct routine *routine,
                            const char *library)
{
    const char *best = NULL;
    for (uint32_t i = 0; i < routine->symbol_count && (!best || selection_unmatched(selection));
         i++) {
        const char *name = routine->symbols[i].name;
        if (!matches(selection->globs, name, library))
            continue;
        best = best ? best : name;
        if (selection_unmatched(selection))
            cross_off(selection, name, library, is_whole_name(selection->globs, name));
    }
    return best;
}

static bool is_only_inlined(const char *glob, struct binary *binary)
{
    struct inlining *inlining = inlining_read(binary);
    const char *name;
    bool found = false;
    for (size_t i = 0; !found && (name = inlining_name(inlining, i)); i++)
        found = name_matches(glob, name, binary_path(binary));
    inlining_free(inlining);
    return found;
}

/* Returns whether the glob's symbol matches here, so that only its library can be wrong. */
static bool offer_names(struct near_names *near, const char *glob, struct binary *binary)
{
    size_t count;
    const struct function_symbol *symbols = function_table(binary, &count);
    for (size_t i = 0; i < count; i++) {
        if (routine_part_suffix(symbols[i].name))
            continue;
        if (filter_names_libraries(glob) && matches(glob, symbols[i].name, NULL))
            return true;
        char *plain = demangle_plain(symbols[i].name);
        near_names_offer(near, plain ? plain : symbols[i].name);
        free(plain);
    }
    return false;
}

/* Of the libraries that the glob names, or else of the programs. Returns text to free, or NULL. */
static char *explain_stripped(const char *glob, struct binary *const *binaries, size_t count)
{
    const char *library = filter_names_libraries(glob) ? strrchr(glob, '@') + 1 : NULL;
    ARRAY(const char *) names = { 0 };
    for (size_t i = 0; i < count; i++) {
        bool is_meant = library ? filter_matches_library(library, binary_path(binaries[i]))
                                : i == 0 || binary_is_program(binaries[i]);
        if (is_meant && binary_is_stripped(binaries[i]))
            ARRAY_PUSH(names, binary_file_name(binaries[i]));
    }
    char *text =
        names.count ? finder_explain_stripped(binaries[0]->finder, names.items, names.count) : NULL;
    ARRAY_FREE(names);
    return text;
}

/* Text to free. */
static char *explain(const char *glob, struct binary *const *binaries, size_t count)
{
    char *symbol = format_text("%.*s", (int)strcspn(glob, "@"), glob);
    bool names_symbol = symbol[strspn(symbol, "*")];
    struct near_names near = { .wanted = symbol };
    const char *home = NULL;
    for (size_t i = 0; i < count && !home && names_symbol; i++)
        if (offer_names(&near, glob, binaries[i]))
            home = binary_file_name(binaries[i]);
    char *text = near_names_finish(&near);
    free(symbol);

    char *better = home ? format_text("; that name is in %s", home) : NULL;
    for (size_t i = 0; i < count && !better && names_symbol; i++)
        if (is_only_inlined(glob, binaries[i]))
            better = format_text("; it was inlined everywhere in %s, so name its callers, or build "
                                 "it with __attribute__((noinline))",
                                 binary_file_name(binaries[i]));
    if (better) {
        free(text);
        text = better;
    }
    char *stripped = better && !home ? NULL : explain_stripped(glob, binaries, count);
    if (stripped)
        append_text(&text, " (%s)", stripped);
    free(stripped);
    return text;
}

struct error *selection_check(const struct selection *selection, struct binary *const *binaries,
                              size_t count)
{
    const char *glob = selection_unmatched(selection);
    if (!glob)
        return NULL;
    char *explanation = explain(glob, binaries, count);
    struct error *error = error_new("--functions: no function matches '%s'%s", glob, explanation);
    free(explanation);
    return error;
}
