#include "page/listings.h"

#include "formats/json_value.h"
#include "page/excerpts.h"
#include "page/hot_code.h"

#include <inttypes.h>
#include <string.h>

struct embedder {
    const struct names *names;
    const struct profile *profile;
    struct hot_code code;
    struct excerpts *excerpts; /* NULL to leave source out */
};

static json_t *name_json(const struct names *names, const char *mangled)
{
    char *name = names_spell(names, mangled, true);
    json_t *text = json_text(name);
    free(name);
    return text;
}

static void set_index(json_t *object, const char *key, uint32_t index)
{
    if (index != NO_INDEX)
        json_object_set_new_nocheck(object, key, json_integer(index));
}

static int compare_with_row(const void *address, const void *row)
{
    uint64_t wanted = *(const uint64_t *)address, own = ((const struct listing_row *)row)->address;
    return (wanted > own) - (wanted < own);
}

/* The functions that a call through a pointer led to: "a, b". */
static json_t *reached_json(const struct embedder *embedder, uint32_t first_site)
{
    const struct profile *profile = embedder->profile;
    struct index_map named = { 0 };
    char *names = NULL;
    for (uint32_t site = first_site; site != NO_INDEX; site = embedder->code.next_site[site]) {
        const struct function *callee =
            &profile->functions.items[profile->sites.items[site].function];
        if (index_map_intern(&named, index_key_of(callee), site) == site)
            append_text(&names, "%s%s", names ? ", " : "", callee->short_name);
    }
    json_t *text = json_text(names);
    free(names);
    index_map_free(&named);
    return text;
}

/* Where a click leads, and the recorded calls that the instruction made. */
static void add_links(json_t *object, const struct embedder *embedder,
                      const struct hot_function *function, const struct listing_row *row)
{
    const struct hot_code *code = &embedder->code;
    uint32_t enters = NO_INDEX;
    uint32_t first_site = hot_code_first_site(code, function->binary, row->address);
    if (row->target_name) {
        json_object_set_new(object, "target", name_json(embedder->names, row->target_name));
        if (row->target && !row->target_imported)
            enters = hot_code_function_at(code, function->binary, row->target);
    } else if (row->target) {
        const struct listing_row *target = bsearch(
            &row->target, function->rows, function->row_count, sizeof *row, compare_with_row);
        set_index(object, "jumps", target ? (uint32_t)(target - function->rows) : NO_INDEX);
    } else if (first_site != NO_INDEX) {
        json_object_set_new(object, "target", reached_json(embedder, first_site));
    }
    json_t *sites = NULL;
    for (uint32_t site = first_site; site != NO_INDEX; site = code->next_site[site]) {
        sites = sites ? sites : json_array();
        json_array_append_new(sites, json_integer(site));
        if (enters == NO_INDEX)
            enters = code->of_function[embedder->profile->sites.items[site].function];
    }
    if (sites)
        json_object_set_new(object, "sites", sites);
    set_index(object, "enters", enters);
}

/* Outermost first, and only those whose text was found. */
static void add_places(json_t *object, struct excerpts *excerpts, struct binary *binary,
                       const struct location *innermost)
{
    json_t *places = json_array();
    for (const struct location *at = innermost; at; at = at->inlined_at) {
        uint32_t file = excerpts_add(excerpts, binary, at);
        if (file != NO_INDEX)
            json_array_insert_new(places, 0,
                                  json_pack("[II]", (json_int_t)file, (json_int_t)at->line));
    }
    if (json_array_size(places))
        json_object_set_nocheck(object, "places", places);
    json_decref(places);
}

static json_t *instruction_json(const struct embedder *embedder,
                                const struct hot_function *function, const struct listing_row *row)
{
    json_t *object = json_object();
    json_object_set_new_nocheck(object, "address", json_sprintf("%" PRIx64, row->address));
    json_object_set_new_nocheck(object, "bytes", json_string_nocheck(listing_opcodes(row).text));
    json_object_set_new_nocheck(object, "intel", json_text(row->text[SYNTAX_INTEL]));
    if (strcmp(row->text[SYNTAX_INTEL], row->text[SYNTAX_ATT]) != 0)
        json_object_set_new_nocheck(object, "att", json_text(row->text[SYNTAX_ATT]));
    add_links(object, embedder, function, row);
    if (embedder->excerpts)
        add_places(object, embedder->excerpts, function->binary, row->location);
    return object;
}

static json_t *listing_json(const struct embedder *embedder, const struct hot_function *function)
{
    json_t *frames = json_array(), *instructions = json_array();
    ARRAY_EACH (frame, function->frames) {
        json_array_append_new(frames, json_integer(*frame));
    }
    for (size_t row = 0; row < function->row_count; row++) {
        json_array_append_new(instructions,
                              instruction_json(embedder, function, &function->rows[row]));
    }
    return json_pack("{sososbsoso}", "name", name_json(embedder->names, function->listing->label),
                     "library", json_text(binary_file_name(function->binary)), "cut",
                     function->row_count < function->listing->row_count, "frames", frames,
                     "instructions", instructions);
}

void listings_embed(struct names *names, const struct page *page, bool with_source)
{
    struct excerpts excerpts = { 0 };
    struct embedder embedder = { names, page->profile, hot_code_choose(names, page),
                                 with_source ? &excerpts : NULL };
    ARRAY_EACH (function, embedder.code.functions) {
        json_array_append_new(page->listings, listing_json(&embedder, function));
    }
    excerpts_finish(&excerpts, page->files);
    hot_code_free(&embedder.code);
}
