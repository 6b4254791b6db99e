#include "gate/blame.h"

#include "common/filter.h"
#include "gate/shares.h"
#include "gate/stable_names.h"

#include <string.h>

enum { MOST_WRAPPERS = 4 }; /* one inside another */

/* A profile's contexts, as a list for each tally. */
struct side {
    const struct tallies *tallies; /* NULL if there is no such side */
    uint32_t *first, *next;
};

static struct side side_of(const struct tallies *tallies)
{
    const struct profile *profile = tallies->profile;
    struct side side = { tallies, allocate(tallies->tallies.count, sizeof(uint32_t)),
                         allocate(profile->contexts.count, sizeof(uint32_t)) };
    for (size_t i = 0; i < tallies->tallies.count; i++)
        side.first[i] = NO_INDEX;
    for (uint32_t i = profile->contexts.count; i-- > 0;) {
        const struct context *context = &profile->contexts.items[i];
        uint32_t tally = tallies->tally_of_function[context->function];
        if (tally == NO_INDEX || figures_are_empty(&context->figures) ||
            (tallies->selected && !tallies->selected[context->site]))
            continue;
        side.next[i] = side.first[tally];
        side.first[tally] = i;
    }
    return side;
}

static void side_free(struct side *side)
{
    free(side->first);
    free(side->next);
}

/* The calls of one function that came through these wrappers, the innermost first. */
struct path {
    uint32_t tallies[2]; /* in the baseline and in the profile */
    enum measure measure;
    const char *wrappers[MOST_WRAPPERS];
    size_t wrapper_count;
};

/* A caller has the name of its source, and the code that ran may be a clone: xmalloc.isra.0. */
static bool is_call_of(const struct profile *profile, const struct context *context,
                       const char *caller)
{
    const char *name = profile->functions.items[context->function].mangled;
    size_t length = strlen(caller);
    return strncmp(name, caller, length) == 0 && (!name[length] || name[length] == '.');
}

static bool is_runtime_library(const char *library)
{
    return *library && (is_c_library(library) ||
                        filter_matches_library("libstdc++,libc++,libc++abi,libgcc_s", library));
}

/* The language's own code, which no change under review has touched. */
static bool is_runtime_code(const struct site_source *source)
{
    return is_runtime_library(source->library) || location_is_system_header(source->file);
}

/* The call by which the program entered the runtime code that made this one, as far as is known. */
static const struct context *leave_runtime(const struct profile *profile,
                                           const struct context *context)
{
    while (context->parent != NO_INDEX) {
        const struct site_source *source = &profile->sites.items[context->site].source;
        const struct context *parent = &profile->contexts.items[context->parent];
        if (!is_runtime_code(source) ||
            !(is_runtime_library(source->library)
                  ? is_runtime_library(profile->functions.items[parent->function].library)
                  : is_call_of(profile, parent, source->mangled)))
            break;
        context = parent;
    }
    return context;
}

/* The call of the outermost wrapper, or NULL if the context is not on the path. */
static const struct context *climb(const struct profile *profile, const struct context *context,
                                   const struct path *path)
{
    context = leave_runtime(profile, context);
    for (size_t i = 0; i < path->wrapper_count; i++) {
        if (context->parent == NO_INDEX)
            return NULL;
        context = &profile->contexts.items[context->parent];
        if (!is_call_of(profile, context, path->wrappers[i]))
            return NULL;
        context = leave_runtime(profile, context);
    }
    return context;
}

static struct shares shares_on(const struct side *side, uint32_t tally, const struct path *path)
{
    struct shares shares = { .measure = path->measure };
    if (!side->tallies || tally == NO_INDEX)
        return shares;
    const struct profile *profile = side->tallies->profile;
    shares.run_count = side->tallies->run_count;
    for (uint32_t i = side->first[tally]; i != NO_INDEX; i = side->next[i]) {
        const struct context *context = &profile->contexts.items[i];
        const struct context *call = climb(profile, context, path);
        if (call && (*profile->sites.items[call->site].source.mangled || !path->wrapper_count))
            shares_add(&shares, profile, call->site, &context->figures);
    }
    return shares;
}

struct suspect {
    struct share share;
    bool is_found;
    size_t site_count;
    bool is_callers_only_site; /* and no new one: the caller may only be passing calls on */
    bool has_twin;             /* another site has its source line */
};

static struct suspect suspect_on(const struct side sides[2], const struct path *path)
{
    struct shares before = shares_on(&sides[0], path->tallies[0], path);
    struct shares after = shares_on(&sides[1], path->tallies[1], path);
    const struct share *largest = shares_largest_growth(&before, &after);
    struct suspect suspect = { .is_found = largest, .site_count = after.sites.count };
    if (largest) {
        suspect.share = *largest;
        suspect.is_callers_only_site = largest->is_matched || !sides[0].tallies;
        ARRAY_EACH (other, after.sites) {
            if (other == largest || other->source->mangled != largest->source->mangled)
                continue;
            suspect.is_callers_only_site = false;
            suspect.has_twin |= other->source->line == largest->source->line;
        }
    }
    shares_free(&before);
    shares_free(&after);
    return suspect;
}

/* A wrapper passes on about one call for each that it gets. Where only samples saw it, its name has
   to tell. */
static bool is_wrapper(const struct profile *profile, const struct share *share)
{
    double calls = 0;
    ARRAY_EACH (context, profile->contexts)
        if (is_call_of(profile, context, share->source->mangled))
            calls += (double)context->figures.calls / (double)profile->runs.count;
    return calls > 0 ? 2 * calls >= share->calls
                     : filter_words_match("*[Aa]lloc* *[Nn]ew* *dup* ", share->source->mangled);
}

static void set_caller(struct verdict *verdict, struct finding *finding,
                       const struct site_source *source)
{
    finding->caller = *source;
    finding_keep_texts(finding, verdict);
}

static void set_outer_caller(struct verdict *verdict, struct finding *finding,
                             const struct tallies *after, const struct site_source *source)
{
    finding->is_caller_estimated = after->summary.figures_flags & FIGURES_CALLS_SHARED;
    finding->may_be_wrapper = false;
    set_caller(verdict, finding, source);
}

/* The outermost wrapper that is called from several places hides the one that matters. */
static void follow_wrappers(struct verdict *verdict, struct finding *finding,
                            const struct side sides[2], struct path path, struct suspect suspect)
{
    while (suspect.is_callers_only_site && path.wrapper_count < MOST_WRAPPERS &&
           is_wrapper(sides[1].tallies->profile, &suspect.share)) {
        const struct site_source *wrapper = suspect.share.source;
        path.wrappers[path.wrapper_count++] = wrapper->mangled;
        suspect = suspect_on(sides, &path);
        if (!suspect.is_found || suspect.site_count < 2)
            continue;
        finding->through = verdict_format(verdict, "%s", wrapper->short_name);
        set_outer_caller(verdict, finding, sides[1].tallies, suspect.share.source);
    }
}

/* A wrapper that was inlined, or that ends in a jump, has a site for each of its own callers. */
static void look_behind_site(struct verdict *verdict, struct finding *finding,
                             const struct profile *profile, uint32_t index, struct names *binaries)
{
    const struct site *site = &profile->sites.items[index];
    const struct call_site *call = names_call_site(binaries, profile, site);
    if (!call || site->kind != SITE_CALL)
        return;
    const struct location *outer =
        call->route == CALL_TAIL
            ? location_at(names_binary(binaries, profile, site->object), call->call_address)
            : call->location->inlined_at;
    if (!outer || !outer->function)
        return;
    char *name = names_spell(binaries, outer->function, false);
    char *short_name = names_spell(binaries, outer->function, true);
    finding->through = finding->caller.short_name;
    set_caller(verdict, finding,
               &(struct site_source){ .mangled = outer->function,
                                      .name = name,
                                      .short_name = short_name,
                                      .library = profile->objects.items[site->object].name,
                                      .file = outer->file ? outer->file : "",
                                      .line = outer->line });
    free(name);
    free(short_name);
}

static void blame(struct verdict *verdict, struct finding *finding, const struct side sides[2],
                  struct names *binaries)
{
    const struct tallies *after = sides[1].tallies;
    struct path path = { { finding->baseline_tally, finding->tally }, .measure = finding->measure };
    struct suspect suspect = suspect_on(sides, &path);
    if (!suspect.is_found)
        return;
    set_caller(verdict, finding, suspect.share.source);
    if (measure_is_time(finding->measure) ||
        after->tallies.items[finding->tally].effect == EFFECT_NONE)
        return;
    finding->may_be_wrapper = suspect.is_callers_only_site || is_runtime_code(&finding->caller);
    if (suspect.has_twin)
        look_behind_site(verdict, finding, after->profile, suspect.share.site, binaries);
    else
        follow_wrappers(verdict, finding, sides, path, suspect);
}

void blame_callers(struct verdict *verdict, enum check check, const struct tallies *before,
                   const struct tallies *after, struct names *binaries)
{
    struct side sides[2] = { before ? side_of(before) : (struct side){ 0 }, side_of(after) };
    ARRAY_EACH (finding, verdict->findings)
        if (finding->check == check && finding_fails(finding))
            blame(verdict, finding, sides, binaries);
    side_free(&sides[0]);
    side_free(&sides[1]);
}

static uint32_t tally_named(const struct tallies *tallies, const struct finding *finding)
{
    char *symbol = stable_symbol(finding->mangled, finding->library);
    uint32_t found = NO_INDEX;
    for (uint32_t i = 0; found == NO_INDEX && i < tallies->tallies.count; i++)
        if (strcmp(tallies->tallies.items[i].symbol, symbol) == 0)
            found = i;
    free(symbol);
    return found;
}

void blame_past_wrappers(struct verdict *verdict, enum check check, const struct tallies *before,
                         const struct tallies *after)
{
    struct side sides[2] = { before ? side_of(before) : (struct side){ 0 }, side_of(after) };
    ARRAY_EACH (finding, verdict->findings) {
        if (finding->check != check || !finding->may_be_wrapper)
            continue;
        struct path path = { { before ? tally_named(before, finding) : NO_INDEX,
                               tally_named(after, finding) },
                             .measure = finding->measure };
        struct suspect suspect = suspect_on(sides, &path);
        if (!suspect.is_found)
            continue;
        if (is_runtime_code(&finding->caller) && !is_runtime_code(suspect.share.source))
            set_outer_caller(verdict, finding, after, suspect.share.source);
        follow_wrappers(verdict, finding, sides, path, suspect);
    }
    side_free(&sides[0]);
    side_free(&sides[1]);
}
