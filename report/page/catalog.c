#include "page/catalog.h"

#include "formats/json_value.h"
#include "page/data.h"
#include "profile/coverage.h"

/* Each profile has its own copy of a text. */
static struct index_key name_key(struct catalog *catalog, const char *mangled, const char *library)
{
    return (struct index_key){ (uintptr_t)string_pool_intern(&catalog->keys, mangled),
                               (uintptr_t)string_pool_intern(&catalog->keys, library), 0 };
}

static uint32_t add_entry(struct catalog *catalog, struct catalog_entry entry)
{
    uint32_t frame = index_map_intern(
        &catalog->by_name, name_key(catalog, entry.mangled, entry.library), catalog->entries.count);
    if (frame == catalog->entries.count)
        ARRAY_PUSH(catalog->entries, entry);
    catalog->entries.items[frame].may_be_short |= entry.may_be_short;
    return frame;
}

uint32_t catalog_function(struct catalog *catalog, const struct profile *profile, uint32_t index)
{
    const struct function *function = &profile->functions.items[index];
    return add_entry(catalog, (struct catalog_entry){ function->mangled, function->name,
                                                      function->short_name, function->library,
                                                      coverage_may_be_short(profile, function) });
}

uint32_t catalog_caller(struct catalog *catalog, const struct site_source *source)
{
    return add_entry(catalog, (struct catalog_entry){ source->mangled, source->name,
                                                      source->short_name, source->library, false });
}

uint32_t catalog_find(struct catalog *catalog, const char *mangled, const char *library)
{
    return index_map_find(&catalog->by_name, name_key(catalog, mangled, library));
}

void catalog_write(FILE *stream, const struct catalog *catalog)
{
    fputc('[', stream);
    ARRAY_EACH (entry, catalog->entries) {
        json_t *frame = json_pack("{sosososo}", "name", json_text(entry->name), "short",
                                  json_text(entry->short_name), "mangled",
                                  json_text(entry->mangled == entry->name ? "" : entry->mangled),
                                  "library", json_text(entry->library));
        if (entry->may_be_short)
            json_object_set_new(frame, "undercounted", json_true());
        data_write(stream, entry == catalog->entries.items ? "" : ",", frame);
    }
    fputc(']', stream);
}

void catalog_free(struct catalog *catalog)
{
    ARRAY_FREE(catalog->entries);
    index_map_free(&catalog->by_name);
    string_pool_free(&catalog->keys);
}
