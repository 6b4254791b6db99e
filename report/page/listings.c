#include "page/listings.h"

#include "formats/json_value.h"
#include "page/data.h"
#include "page/excerpts.h"
#include "page/hot_code.h"
#include "profile/samples.h"

#include <inttypes.h>
#include <string.h>

struct embedder {
    const struct names *names;
    const struct contents *contents;
    struct hot_code code;
    struct excerpts *excerpts; /* NULL to leave source out */
    struct index_map name_indexes;
};

static json_t *name_json(const struct names *names, const char *mangled, bool shortened)
{
    char *name = names_spell(names, mangled, shortened);
    json_t *text = json_text(name);
    free(name);
    return text;
}

/* Frees the array. */
static void set_unless_empty(json_t *object, const char *key, json_t *array)
{
    if (json_array_size(array))
        json_object_set_nocheck(object, key, array);
    json_decref(array);
}

static int compare_with_row(const void *address, const void *row)
{
    uint64_t wanted = *(const uint64_t *)address, own = ((const struct listing_row *)row)->address;
    return (wanted > own) - (wanted < own);
}

/* Where a click leads, and the recorded calls that the instruction made. */
static void add_links(json_t *object, struct embedder *embedder,
                      const struct hot_function *function, const struct listing_row *row)
{
    const struct hot_code *code = &embedder->code;
    if (row->target_name) {
        json_object_set_new(object, "target", name_json(embedder->names, row->target_name, true));
        if (row->target && !row->target_imported)
            data_set_index(object, "enters",
                           hot_code_function_at(code, function->binary, row->target));
    } else if (row->target) {
        const struct listing_row *target = bsearch(
            &row->target, function->rows, function->row_count, sizeof *row, compare_with_row);
        data_set_index(object, "jumps", target ? (uint32_t)(target - function->rows) : NO_INDEX);
    }
    json_t *sites = json_array(), *onward = json_array();
    /* A sampled call is known by its last byte. */
    for (uint64_t address = row->address; address < row->address + row->size; address++) {
        for (uint32_t at = hot_code_first_call(code, function->binary, address); at != NO_INDEX;
             at = code->calls.items[at].next) {
            const struct hot_call *call = &code->calls.items[at];
            json_array_append_new(call->onward ? onward : sites, json_integer(call->site));
        }
    }
    set_unless_empty(object, "sites", sites);
    set_unless_empty(object, "onward", onward);
}

static void add_samples(json_t *object, struct embedder *embedder, struct binary *binary,
                        uint64_t address)
{
    uint32_t index = hot_code_spot(&embedder->code, binary, address);
    if (index == NO_INDEX)
        return;
    const struct hot_spot *spot = &embedder->code.spots.items[index];
    const struct contents *contents = embedder->contents;
    json_t *frames = json_array();
    for (const struct place *place = spot->place; place;
         place = samples_inlined_at(contents->counted.profile, place))
        json_array_append_new(frames,
                              json_integer(catalog_caller(contents->catalog, &place->source)));
    json_object_set_new(object, "sampledNs", json_integer((json_int_t)spot->ns));
    json_object_set_new(object, "sampledIn", frames);
}

/* Its index in the page's list of names. */
static uint32_t name_index(struct embedder *embedder, const char *mangled)
{
    json_t *list = embedder->contents->names;
    uint32_t index =
        index_map_intern(&embedder->name_indexes, index_key_of(mangled), json_array_size(list));
    if (index == json_array_size(list))
        json_array_append_new(list, name_json(embedder->names, mangled ? mangled : "", true));
    return index;
}

/* Outermost first, and only those whose text was found. */
static void add_places(json_t *object, struct embedder *embedder, struct binary *binary,
                       const struct location *innermost)
{
    json_t *places = json_array();
    for (const struct location *at = innermost; at; at = at->inlined_at) {
        uint32_t file = excerpts_add(embedder->excerpts, binary, at);
        if (file != NO_INDEX)
            json_array_insert_new(places, 0,
                                  json_pack("[III]", (json_int_t)file, (json_int_t)at->line,
                                            (json_int_t)name_index(embedder, at->function)));
    }
    set_unless_empty(object, "places", places);
}

static json_t *instruction_json(struct embedder *embedder, const struct hot_function *function,
                                const struct listing_row *row)
{
    json_t *object = json_object();
    json_object_set_new_nocheck(object, "address", json_sprintf("%" PRIx64, row->address));
    json_object_set_new_nocheck(object, "bytes", json_string_nocheck(listing_opcodes(row).text));
    json_object_set_new_nocheck(object, "intel", json_text(row->text[SYNTAX_INTEL]));
    if (strcmp(row->text[SYNTAX_INTEL], row->text[SYNTAX_ATT]) != 0)
        json_object_set_new_nocheck(object, "att", json_text(row->text[SYNTAX_ATT]));
    add_links(object, embedder, function, row);
    add_samples(object, embedder, function->binary, row->address);
    if (embedder->excerpts)
        add_places(object, embedder, function->binary, row->location);
    return object;
}

static json_t *listing_json(struct embedder *embedder, const struct hot_function *function)
{
    json_t *frames = json_array(), *instructions = json_array();
    ARRAY_EACH (frame, function->frames) {
        json_array_append_new(frames, json_integer(*frame));
    }
    for (size_t row = 0; row < function->row_count; row++) {
        json_array_append_new(instructions,
                              instruction_json(embedder, function, &function->rows[row]));
    }
    const char *label = function->listing->label;
    return json_pack("{sIsosososbsoso}", "sampledNs", (json_int_t)function->sampled_ns, "name",
                     name_json(embedder->names, label, true), "signature",
                     name_json(embedder->names, label, false), "library",
                     json_text(binary_file_name(function->binary)), "cut",
                     function->row_count < function->listing->row_count, "frames", frames,
                     "instructions", instructions);
}

void listings_embed(struct names *names, const struct contents *contents, bool with_source)
{
    struct excerpts excerpts = { 0 };
    struct embedder embedder = { .names = names,
                                 .contents = contents,
                                 .code = hot_code_choose(names, contents),
                                 .excerpts = with_source ? &excerpts : NULL };
    ARRAY_EACH (function, embedder.code.functions) {
        json_array_append_new(contents->listings, listing_json(&embedder, function));
    }
    excerpts_finish(&excerpts, contents->files);
    index_map_free(&embedder.name_indexes);
    hot_code_free(&embedder.code);
}
