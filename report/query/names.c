#include "query/names.h"

#include "demangle/demangle.h"
#include "profile/samples.h"
#include "symbols/function_table.h"
#include "symbols/sampled_code.h"
#include "symbols/variables.h"

#include <elf.h>
#include <string.h>

static struct finder *finder_of(struct names *names)
{
    if (!names->finder) {
        struct search_paths paths = query_search_paths(names->query);
        paths.is_offline = names->is_offline;
        names->finder = finder_new(&paths);
    }
    return names->finder;
}

struct binary *names_binary(struct names *names, const struct profile *profile, uint32_t object)
{
    const char *digits = profile->objects.items[object].build_id;
    uint8_t build_id[RECORDING_MAX_BUILD_ID_BYTES];
    size_t bytes = 0;
    for (; bytes < sizeof build_id && digits[0] && digits[1]; digits += 2)
        build_id[bytes++] = strtoul((char[]){ digits[0], digits[1], '\0' }, NULL, 16);
    /* A run may build what it goes on to load. */
    uint64_t end_unix_ns = 0;
    ARRAY_EACH (run, profile->runs)
        if (end_unix_ns < saturating_sum(run->start_unix_ns, run->wall_ns))
            end_unix_ns = saturating_sum(run->start_unix_ns, run->wall_ns);
    return finder_recorded(finder_of(names), profile->objects.items[object].path, build_id, bytes,
                           end_unix_ns);
}

static struct binary *binary_if_any(struct names *names, const struct profile *profile,
                                    uint32_t object)
{
    return object == NO_INDEX ? NULL : names_binary(names, profile, object);
}

const struct call_site *names_call_site(struct names *names, const struct profile *profile,
                                        const struct site *site)
{
    const char *callee = profile->functions.items[site->function].mangled;
    if (site->kind == SITE_CALL)
        return call_site_resolve(names_binary(names, profile, site->object), site->return_address,
                                 callee, binary_if_any(names, profile, site->from_object));
    if (site->kind != SITE_TAIL_CALL || site->tail_caller == NO_INDEX)
        return NULL;
    const struct function *caller = &profile->functions.items[site->tail_caller];
    return call_site_resolve_tail(names_binary(names, profile, caller->object), caller->mangled,
                                  callee);
}

static struct site_source source_of(const struct call_site *found)
{
    struct site_source source = {
        .mangled = found->caller,
        .library = found->binary ? binary_file_name(found->binary) : NULL,
        .file = found->location->file,
        .line = found->location->line,
        .address = found->address,
    };
    if (found->route == CALL_TAIL || found->route == CALL_TAIL_LOST)
        source.route = ROUTE_TAIL_CALL;
    else if (found->route == CALL_INDIRECT)
        source.route = ROUTE_INDIRECT;
    return source;
}

static struct site_source resolve(struct names *names, const struct profile *profile,
                                  const struct site *site)
{
    const struct call_site *found = names_call_site(names, profile, site);
    if (found)
        return source_of(found);
    struct site_source source = { .mangled = "(generated code)" };
    if (site->kind == SITE_TAIL_CALL)
        source = (struct site_source){ .mangled = "(tail call)", .route = ROUTE_TAIL_CALL };
    else if (site->kind == SITE_FOLDED)
        source.mangled = "(caller not recorded)";
    if (site->kind != SITE_UNKNOWN && site->from_object != NO_INDEX)
        source.library = profile->objects.items[site->from_object].name;
    return source;
}

/* A site that was saved with no source line, or despite a problem, may get a better one from the
   files that the user points to. */
static bool needs_resolving(struct names *names, const struct profile *profile,
                            const struct site_source *source, uint32_t object)
{
    const struct query *query = names->query;
    return !source->mangled || ((query->sysroot || query->debug_dirs.count) && object != NO_INDEX &&
                                (!*source->file || *profile->objects.items[object].problem) &&
                                binary_machine(names_binary(names, profile, object)) != EM_NONE);
}

static void resolve_site(struct names *names, struct profile *profile, uint32_t index)
{
    const struct site *site = index == NO_INDEX ? NULL : &profile->sites.items[index];
    if (site && needs_resolving(names, profile, &site->source, site->object)) {
        struct site_source source = resolve(names, profile, site);
        profile_set_source(profile, index, &source);
    }
}

static struct location locate(struct names *names, const struct profile *profile,
                              struct place *place)
{
    if (place->kind == PLACE_CODE && place->address)
        return sampled_code_at(names_binary(names, profile, place->object), place->address,
                               &place->entry);
    return (struct location){ .function = place->kind == PLACE_UNKNOWN_CALLERS ? "(unknown callers)"
                                          : place->kind == PLACE_GENERATED
                                              ? "(own code) generated at run time"
                                              : "(own code)" };
}

/* `wanted` has a flag for each place, or is NULL for all. */
static void resolve_places(struct names *names, struct profile *profile, const bool *wanted)
{
    for (size_t i = 0, count = profile->places.count; i < count; i++) {
        struct place place = profile->places.items[i];
        bool has_file = place.kind == PLACE_CODE && place.address && !place.depth;
        if ((wanted && !wanted[i]) ||
            !needs_resolving(names, profile, &place.source, has_file ? place.object : NO_INDEX))
            continue;
        profile->places.items[i].source.mangled = NULL;
        struct location innermost = locate(names, profile, &place);
        for (const struct location *at = &innermost; at && place.depth <= PLACE_MAX_DEPTH;
             at = at->inlined_at, place.depth++) {
            place.source = (struct site_source){
                .mangled = at->function ? at->function : "(own code)",
                .library = profile->objects.items[place.object].name,
                .file = at->file,
                .line = at->line,
                .address = place.address,
            };
            samples_add_place(profile, &place);
        }
    }
}

struct spellings {
    const char *name, *short_name;
};

struct speller {
    struct profile *profile;
    struct index_map places;
    ARRAY(struct spellings) known;
};

static struct spellings demangle(struct speller *speller, const char *mangled)
{
    uint32_t place =
        index_map_intern(&speller->places, index_key_of(mangled), speller->known.count);
    if (place == speller->known.count) {
        struct string_pool *strings = &speller->profile->strings;
        const char *name = string_pool_take(strings, demangle_full(mangled));
        const char *short_name = string_pool_take(strings, demangle_short(mangled));
        name = name ? name : mangled;
        ARRAY_PUSH(speller->known, (struct spellings){ name, short_name ? short_name : name });
    }
    return speller->known.items[place];
}

static void demangle_source(struct speller *speller, struct site_source *source)
{
    if (!source->mangled || source->short_name != source->mangled)
        return;
    struct spellings spellings = demangle(speller, source->mangled);
    source->name = spellings.name;
    source->short_name = spellings.short_name;
}

void names_demangle(const struct names *names, struct profile *profile)
{
    if (names->query->no_demangle)
        return;
    struct speller speller = { .profile = profile };
    ARRAY_EACH (function, profile->functions) {
        if (function->short_name != function->mangled)
            continue;
        struct spellings spellings = demangle(&speller, function->mangled);
        function->name = spellings.name;
        function->short_name = spellings.short_name;
    }
    ARRAY_EACH (site, profile->sites)
        demangle_source(&speller, &site->source);
    ARRAY_EACH (place, profile->places)
        demangle_source(&speller, &place->source);
    ARRAY_EACH (note, profile->notes)
        if (note->kind != REC_NOTE_LAUNCHED && note->short_name == note->name)
            note->short_name = demangle(&speller, note->name).short_name;
    index_map_free(&speller.places);
    ARRAY_FREE(speller.known);
}

void names_resolve_locks(struct names *names, struct profile *profile)
{
    ARRAY_EACH (lock, profile->breakdowns) {
        if (lock->kind != BREAKDOWN_LOCK || lock->object == NO_INDEX || *lock->text)
            continue;
        const char *name = variable_at(names_binary(names, profile, lock->object), lock->number);
        if (name)
            lock->text = string_pool_intern(&profile->strings, name);
    }
}

static void resolve_constructors(struct names *names, struct profile *profile)
{
    enum { NAMED_CONSTRUCTOR_NS = 1000000 };
    ARRAY_EACH (span, profile->breakdowns) {
        if (span->kind != BREAKDOWN_SPAN || span->object == NO_INDEX || *span->text ||
            figures_cpu_ns(&span->figures) < NAMED_CONSTRUCTOR_NS)
            continue;
        struct binary *binary = names_binary(names, profile, span->object);
        const char *name = function_label_at(binary, function_that_ran(binary, "", span->number));
        span->text = string_pool_take(&profile->strings, names_spell(names, name, true));
    }
}

/* A saved profile keeps what was wrong with the files, and repeats it until they are read anew. */
static void keep_shortfalls(struct names *names, struct profile *profile)
{
    for (uint32_t i = 0; i < profile->objects.count; i++) {
        struct object *object = &profile->objects.items[i];
        struct binary_shortfall now = binary_shortfall(names_binary(names, profile, i));
        if (now.was_read || (now.problem && !*object->problem)) {
            object->problem = string_pool_intern(&profile->strings, now.problem ? now.problem : "");
            object->is_stripped_program = now.is_stripped_program;
        }
        if (*object->problem)
            finder_add_notice(names->finder, "%s", object->problem);
        if (object->is_stripped_program)
            finder_note_stripped(names->finder, object->name);
    }
}

void names_resolve(struct names *names, struct profile *profile)
{
    for (uint32_t i = 0; i < profile->sites.count; i++)
        resolve_site(names, profile, i);
    resolve_places(names, profile, NULL);
    names_resolve_locks(names, profile);
    resolve_constructors(names, profile);
    keep_shortfalls(names, profile);
    names_demangle(names, profile);
}

void names_resolve_cpu(struct names *names, struct profile *profile)
{
    enum { NAMED_GAP_NS = 2000000 };
    if (samples_suffice(profile)) {
        bool *sampled = allocate(profile->places.count, sizeof *sampled);
        ARRAY_EACH (sample, profile->samples)
            sampled[sample->place] = true;
        resolve_places(names, profile, sampled);
        free(sampled);
    } else {
        resolve_constructors(names, profile);
        ARRAY_EACH (gap, profile->breakdowns) {
            if (gap->kind == BREAKDOWN_GAP && gap->figures.self_ns >= NAMED_GAP_NS) {
                resolve_site(names, profile, gap->earlier_site);
                resolve_site(names, profile, gap->site);
            }
        }
    }
    keep_shortfalls(names, profile);
    names_demangle(names, profile);
}

char *names_spell(const struct names *names, const char *mangled, bool shortened)
{
    char *name =
        names->query->no_demangle ? NULL : (shortened ? demangle_short : demangle_full)(mangled);
    return name ? name : format_text("%s", mangled);
}

const char *names_notice(const struct names *names, size_t index)
{
    return names->finder ? finder_notice(names->finder, index) : NULL;
}

static bool shows_address_in(const struct table *table, const char *file_name)
{
    char *start = format_text("%s+0x", file_name);
    bool shows = false;
    for (size_t i = 0; !shows && i < table->cells.count; i++)
        shows =
            table->cells.items[i].kind == CELL_TEXT && strstr(table->cells.items[i].text, start);
    free(start);
    return shows;
}

void names_narrow_stripped_notice(struct names *names, const struct table *table)
{
    struct finder *finder = finder_of(names);
    size_t kept = 0;
    ARRAY_EACH (name, finder->stripped_programs)
        if (shows_address_in(table, *name))
            finder->stripped_programs.items[kept++] = *name;
    finder->stripped_programs.count = kept;
}

char *names_take_stripped_hint(struct names *names, const char *const *file_names, size_t count)
{
    finder_of(names)->stripped_programs.count = 0;
    return count ? finder_explain_stripped(names->finder, file_names, count) : NULL;
}

void names_free(struct names *names)
{
    if (names->finder)
        finder_free(names->finder);
}
