#include "gate/budget_names.h"

#include "common/filter.h"
#include "demangle/demangle.h"
#include "gate/folding.h"
#include "gate/stable_names.h"
#include "profile/coverage.h"

#include <elf.h>
#include <string.h>

static struct candidate candidate_of(struct budget_names *names, const char *symbol,
                                     const char *library)
{
    struct string_pool *strings = &names->strings;
    const char *stable = string_pool_take(strings, stable_symbol(symbol, library));
    char *full = demangle_full(stable), *plain = full ? demangle_plain(stable) : NULL;
    struct candidate candidate = {
        .names = { string_pool_intern(strings, symbol), stable,
                   string_pool_take(strings, full ? full : family_name(stable)) },
        .library = library,
        .tally = NO_INDEX,
    };
    candidate.names[WITHOUT_PARAMETERS] =
        plain ? string_pool_take(strings, plain) : candidate.names[DEMANGLED];
    return candidate;
}

static void add_ran(struct budget_names *names, const char *symbol, const char *library,
                    uint32_t tally)
{
    struct candidate candidate = candidate_of(names, symbol, library);
    candidate.tally = tally;
    ARRAY_PUSH(names->ran, candidate);
}

void budget_names_list(struct budget_names *names)
{
    const struct profile *profile = names->tallies->profile;
    for (size_t i = 0; i < profile->functions.count; i++) {
        const struct function *function = &profile->functions.items[i];
        uint32_t tally = names->tallies->tally_of_function[i];
        if (tally == NO_INDEX)
            continue;
        add_ran(names, function->mangled, function->library, tally);
        const struct function_symbol *aliases;
        size_t count = folding_aliases(names->binaries, profile, function, &aliases);
        for (size_t alias = 0; count > 1 && alias < count; alias++)
            add_ran(names, aliases[alias].name, function->library, tally);
    }
    ARRAY_EACH (note, profile->notes)
        if (coverage_note_is_gap(profile, note))
            ARRAY_PUSH(names->gaps, candidate_of(names, note->name, ""));
}

size_t budget_names_add_loaded(struct budget_names *names, struct binary *binary,
                               const char *library)
{
    size_t count;
    const struct function_symbol *symbols = function_table(binary, &count);
    for (size_t i = 0; i < count; i++) {
        struct candidate candidate = candidate_of(names, symbols[i].name, library);
        candidate.is_exported = symbols[i].exported;
        ARRAY_PUSH(names->loaded, candidate);
    }
    return count;
}

static void add_object(struct budget_names *names, uint32_t index)
{
    const struct profile *profile = names->tallies->profile;
    const struct object *object = &profile->objects.items[index];
    if (budget_names_add_loaded(names, names_binary(names->binaries, profile, index), object->name))
        return;
    /* Another build of the file has nearly the same names. */
    struct binary *current = finder_current(names->binaries->finder, object->path);
    budget_names_add_loaded(names, current, object->name);
    if (binary_machine(current) == EM_NONE)
        names->unread_object = object->name;
}

const struct candidates *budget_names_loaded(struct budget_names *names)
{
    const struct profile *profile = names->tallies->profile;
    /* The vDSO and generated code have no file. */
    for (uint32_t i = 0; !names->has_read_loaded && i < profile->objects.count; i++)
        if (strchr(profile->objects.items[i].path, '/'))
            add_object(names, i);
    names->has_read_loaded = true;
    return &names->loaded;
}

void budget_names_free(struct budget_names *names)
{
    ARRAY_FREE(names->ran);
    ARRAY_FREE(names->gaps);
    ARRAY_FREE(names->loaded);
    string_pool_free(&names->strings);
}

/* The commas in a C++ name do not separate the items of a list. */
static enum pattern_kind pattern_kind_of(const char *symbol)
{
    if (!strpbrk(symbol, "(<") && (*symbol == ':' || strpbrk(symbol, ",@")))
        return PATTERN_LIST;
    return strpbrk(symbol, "*?[\\") ? PATTERN_GLOB : PATTERN_NAME;
}

struct pattern pattern_of(struct budget_names *names, const char *symbol, const char *library)
{
    struct string_pool *strings = &names->strings;
    return (struct pattern){ pattern_kind_of(symbol), string_pool_intern(strings, symbol),
                             string_pool_take(strings, stable_symbol(symbol, "")),
                             string_pool_take(strings, stable_library_name(library)) };
}

bool pattern_matches_name(const struct pattern *pattern, const struct candidate *candidate)
{
    const char *text = pattern->text;
    if (pattern->stable == candidate->names[STABLE] && is_c_library(candidate->library))
        return true;
    for (enum spelling i = 0; i < SPELLINGS; i++) {
        const char *name = candidate->names[i];
        if (i && name == candidate->names[i - 1])
            continue;
        if (text == name ||
            (pattern->kind == PATTERN_GLOB && filter_glob_matches(text, strlen(text), name)) ||
            (pattern->kind == PATTERN_LIST &&
             filter_matches(text, name, *candidate->library ? candidate->library : NULL)))
            return true;
    }
    return false;
}

bool pattern_matches(const struct pattern *pattern, const struct candidate *candidate)
{
    return pattern_matches_name(pattern, candidate) &&
           (!*pattern->library || !*candidate->library ||
            filter_matches_library(pattern->library, candidate->library));
}

bool pattern_picks_functions(const struct pattern *pattern)
{
    return *pattern->text != ':' && pattern->text[strspn(pattern->text, "*")];
}

bool budget_names_row_picks(struct budget_names *names, const char *row_symbol,
                            const struct function *function)
{
    struct pattern pattern = pattern_of(names, row_symbol, "");
    struct candidate candidate = candidate_of(names, function->mangled, function->library);
    return pattern_picks_functions(&pattern) && pattern_matches_name(&pattern, &candidate);
}
