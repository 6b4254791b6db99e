#include "gate/budget_targets.h"

#include "base/notice.h"
#include "gate/budget_names.h"
#include "gate/stable_names.h"
#include "plan/load_set.h"

#include <string.h>

/* Half of what the kernel allows one variable of the environment. */
enum { MOST_LIST_BYTES = 64 << 10 };

enum { MOST_MATCHES_OF_GLOB = 500 };

struct list {
    char *text;
    size_t bytes;
    struct index_map members;
};

static void add(struct list *list, const char *interned)
{
    size_t count = list->members.count;
    if (strpbrk(interned, ":(<,@*?[\\ ") || list->bytes > MOST_LIST_BYTES ||
        index_map_intern(&list->members, index_key_of(interned), count) != count)
        return;
    append_text(&list->text, "%s%s", list->text ? "," : "", interned);
    list->bytes += strlen(interned) + 1;
}

/* The C library's functions with an effect are counted on every route that leads to them. A glob
   that asked for them too would only find those that cannot be patched. */
static bool is_target(const struct candidate *candidate, const struct pattern *pattern)
{
    if (!pattern_matches(pattern, candidate))
        return false;
    if (!is_c_library(candidate->library))
        return true;
    return candidate->is_exported &&
           (pattern->kind == PATTERN_NAME || effect_of(candidate->names[STABLE]) == EFFECT_NONE);
}

static void add_row(struct list *exported, struct list *internal, struct budget_names *names,
                    const struct budget_row *row)
{
    struct pattern pattern = pattern_of(names, row->symbol, row->library);
    if (!pattern_picks_functions(&pattern))
        return;
    ARRAY(const struct candidate *) matches = { 0 };
    bool is_exported_name = false;
    ARRAY_EACH (candidate, names->loaded) {
        if (is_target(candidate, &pattern)) {
            ARRAY_PUSH(matches, candidate);
            is_exported_name |= pattern.kind == PATTERN_NAME && candidate->is_exported;
        }
    }
    if (pattern.kind != PATTERN_NAME && matches.count > MOST_MATCHES_OF_GLOB) {
        notice("line %zu of the budget matches over %d functions, so it sees only the calls that "
               "are counted anyway; narrow it to have every call counted",
               row->line, MOST_MATCHES_OF_GLOB);
        matches.count = 0;
    }
    ARRAY_EACH (match, matches)
        if ((*match)->is_exported || !is_exported_name)
            add((*match)->is_exported ? exported : internal, (*match)->names[AS_RECORDED]);
    /* A name that is nowhere yet may be in a plug-in, or in a child's library. */
    if (pattern.kind == PATTERN_NAME && !matches.count)
        add(exported, pattern.text);
    ARRAY_FREE(matches);
}

struct budget_targets budget_targets_of(const struct budget *budget,
                                        const struct search_paths *paths,
                                        const char *const *programs)
{
    struct load_set files;
    load_set_init(&files, paths);
    while (*programs)
        load_set_add(&files, *programs++);
    struct budget_names names = { 0 };
    ARRAY_EACH (binary, files.binaries)
        budget_names_add_loaded(&names, *binary, binary_file_name(*binary));

    struct list exported = { 0 }, internal = { 0 };
    ARRAY_EACH (row, budget->rows)
        add_row(&exported, &internal, &names, row);
    index_map_free(&exported.members);
    index_map_free(&internal.members);
    budget_names_free(&names);
    load_set_free(&files);
    return (struct budget_targets){ exported.text, internal.text };
}
