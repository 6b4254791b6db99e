#include "gate/budget_targets.h"

#include "gate/budget_names.h"
#include "gate/stable_names.h"
#include "plan/load_set.h"

#include <string.h>

/* Half of what the kernel allows one variable of the environment. */
enum { MOST_LIST_BYTES = 64 << 10 };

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

/* Returns whether there was any. */
static bool add_matches(struct list *list, const struct candidates *candidates,
                        const struct pattern *pattern, bool exported)
{
    bool found = false;
    ARRAY_EACH (candidate, *candidates) {
        if (candidate->is_exported != exported || !pattern_matches(pattern, candidate) ||
            (!exported && is_c_library(candidate->library)))
            continue;
        add(list, candidate->names[AS_RECORDED]);
        found = true;
    }
    return found;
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
    ARRAY_EACH (row, budget->rows) {
        struct pattern pattern = pattern_of(&names, row->symbol, row->library);
        /* A name that is nowhere yet may be in a plug-in, or in a child's library. */
        if (pattern.kind == PATTERN_NAME &&
            !add_matches(&exported, &names.loaded, &pattern, true) &&
            !add_matches(&internal, &names.loaded, &pattern, false))
            add(&exported, pattern.text);
    }
    index_map_free(&exported.members);
    index_map_free(&internal.members);
    budget_names_free(&names);
    load_set_free(&files);
    return (struct budget_targets){ exported.text, internal.text };
}
