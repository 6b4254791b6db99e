#include "page/catalog.h"

#include "common/call_facts.h"
#include "formats/json_value.h"
#include "page/data.h"
#include "profile/coverage.h"

/* Each profile has its own copy of a text. */
static struct index_key name_key(struct catalog *catalog, const char *mangled, const char *library)
{
    return (struct index_key){ (uintptr_t)string_pool_intern(&catalog->keys, mangled),
                               (uintptr_t)string_pool_intern(&catalog->keys, library), 0 };
}

static uint32_t intern(struct catalog *catalog, struct catalog_entry entry)
{
    struct index_key key = name_key(catalog, entry.mangled, entry.library);
    uint32_t frame = index_map_intern(&catalog->by_name, key, catalog->entries.count);
    if (frame == catalog->entries.count)
        ARRAY_PUSH(catalog->entries, entry);
    return frame;
}

static struct catalog_entry entry_of(const struct function *function)
{
    return (struct catalog_entry){ function->mangled, function->name, function->short_name,
                                   function->library };
}

struct catalog *catalog_new(const struct profile *counted)
{
    struct catalog *catalog = allocate(1, sizeof *catalog);
    catalog->counted = counted;
    ARRAY_EACH (function, counted->functions) {
        index_map_intern(&catalog->by_name, name_key(catalog, function->mangled, function->library),
                         catalog->entries.count);
        ARRAY_PUSH(catalog->entries, entry_of(function));
    }
    return catalog;
}

uint32_t catalog_function(struct catalog *catalog, const struct profile *profile, uint32_t index)
{
    const struct function *function = &profile->functions.items[index];
    /* A profile that was made of the counted one borrows its texts. */
    if (index < catalog->counted->functions.count &&
        function->mangled == catalog->entries.items[index].mangled)
        return index;
    return intern(catalog, entry_of(function));
}

uint32_t catalog_caller(struct catalog *catalog, const struct site_source *source)
{
    return intern(catalog, (struct catalog_entry){ source->mangled, source->name,
                                                   source->short_name, source->library });
}

uint32_t catalog_node(struct catalog *catalog, const struct profile *profile,
                      const struct tree_node *node)
{
    return node->function == NO_INDEX
               ? catalog_caller(catalog, &profile->sites.items[node->site].source)
               : catalog_function(catalog, profile, node->function);
}

uint32_t catalog_find(struct catalog *catalog, const char *mangled, const char *library)
{
    return index_map_find(&catalog->by_name, name_key(catalog, mangled, library));
}

static void describe_count(json_t *frame, const struct profile *profile,
                           const struct function *function)
{
    static const char *const moves[] = { [REC_SIZE_ALLOCATED] = "allocated",
                                         [REC_SIZE_COPIED] = "copied",
                                         [REC_SIZE_READ] = "read",
                                         [REC_SIZE_WRITTEN] = "written" };
    if (coverage_may_be_short(profile, function))
        json_object_set_new(frame, "undercounted", json_true());
    const char *move = moves[call_facts_of(function->mangled)->size_kind];
    if (move)
        json_object_set_new(frame, "bytesAre", json_string(move));
}

void catalog_write(FILE *stream, const struct catalog *catalog)
{
    fputc('[', stream);
    ARRAY_EACH (entry, catalog->entries) {
        json_t *frame = json_pack("{sosososo}", "name", json_text(entry->name), "short",
                                  json_text(entry->short_name), "mangled",
                                  json_text(entry->mangled == entry->name ? "" : entry->mangled),
                                  "library", json_text(entry->library));
        size_t index = entry - catalog->entries.items;
        if (index < catalog->counted->functions.count)
            describe_count(frame, catalog->counted, &catalog->counted->functions.items[index]);
        data_write(stream, entry == catalog->entries.items ? "" : ",", frame);
    }
    fputc(']', stream);
}

void catalog_free(struct catalog *catalog)
{
    ARRAY_FREE(catalog->entries);
    index_map_free(&catalog->by_name);
    string_pool_free(&catalog->keys);
    free(catalog);
}
