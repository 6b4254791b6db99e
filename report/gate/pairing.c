#include "gate/pairing.h"

#include "gate/stable_names.h"

#include <math.h>
#include <string.h>

/* A function that vanished was renamed if a new one has as many calls, to within this. */
#define RENAMED_TOLERANCE 0.01

struct entry {
    const struct tally *tally;
    double calls, self_ns;      /* in the median run */
    const char *name, *library; /* what the pass in progress compares; `name` is NULL to sit out */
    bool is_paired;
};

struct side {
    const struct tallies *tallies;
    ARRAY(struct entry) entries;
};

/* From the surest to the loosest. */
enum pass { SAME_SYMBOL, SAME_CALLS, SAME_LIBRARY, SIMILAR_LIBRARY, ANY_LIBRARY, RENAMED, PASSES };

struct matcher {
    struct side before, after;
    struct string_pool strings;
};

static struct side side_of(const struct tallies *tallies)
{
    struct side side = { .tallies = tallies };
    ARRAY_EACH (tally, tallies->tallies)
        if (tally->runs)
            ARRAY_PUSH(
                side.entries,
                (struct entry){ .tally = tally,
                                .calls = tallies_spread(tallies, tally, MEASURE_CALLS).median,
                                .self_ns = (double)tally->runs[0].self_ns });
    return side;
}

static const struct object *object_of(const struct tallies *tallies, const struct tally *tally)
{
    return &tallies->profile->objects.items[tally_function(tallies, tally)->object];
}

/* In a library that did not change, another name is another function. */
static bool may_be_renamed(const struct side *side, const struct side *other,
                           const struct entry *entry)
{
    const char *build_id = object_of(side->tallies, entry->tally)->build_id;
    if (entry->tally->effect != EFFECT_NONE || entry->calls == 0)
        return false;
    if (tally_function(side->tallies, entry->tally)->flags & REC_FUNCTION_PLANNED)
        return true;
    ARRAY_EACH (object, other->tallies->profile->objects)
        if (!*build_id || strcmp(object->build_id, build_id) == 0)
            return false;
    return !is_c_library(entry->tally->library);
}

static bool is_in_program(const struct tally *tally)
{
    return !strstr(tally->library, ".so");
}

static void set_key(struct matcher *matcher, const struct side *side, struct entry *entry,
                    enum pass pass)
{
    const struct tally *tally = entry->tally;
    const struct side *other = side == &matcher->before ? &matcher->after : &matcher->before;
    bool sits_out = entry->is_paired || (pass == RENAMED && !may_be_renamed(side, other, entry));
    entry->name = sits_out              ? NULL
                  : pass == SAME_SYMBOL ? tally->symbol
                  : pass == RENAMED     ? ""
                                        : tally->family;
    if (sits_out || pass == ANY_LIBRARY || is_in_program(tally))
        entry->library = "";
    else if (pass >= SIMILAR_LIBRARY)
        entry->library = string_pool_take(&matcher->strings, loose_library_name(tally->library));
    else
        entry->library = tally->library;
}

static int compare_keys(const struct entry *a, const struct entry *b)
{
    if (!a->name || !b->name)
        return !a->name - !b->name;
    int order = strcmp(a->name, b->name);
    return order ? order : strcmp(a->library, b->library);
}

static int compare_falling(double a, double b)
{
    return (a < b) - (a > b);
}

static int compare_entries(const void *left, const void *right)
{
    const struct entry *a = left, *b = right;
    int order = compare_keys(a, b);
    if (!order)
        order = compare_falling(a->calls, b->calls);
    return order ? order : compare_falling(a->self_ns, b->self_ns);
}

static void sort_side(struct matcher *matcher, struct side *side, enum pass pass)
{
    ARRAY_EACH (entry, side->entries)
        set_key(matcher, side, entry, pass);
    if (side->entries.count)
        qsort(side->entries.items, side->entries.count, sizeof(struct entry), compare_entries);
}

/* Walks both sorted sides, so that among equal keys the busiest pair first. */
static void pair_by(struct pairing *pairing, struct matcher *matcher, enum pass pass)
{
    double tolerance = pass <= SAME_CALLS ? 0 : pass == RENAMED ? RENAMED_TOLERANCE : INFINITY;
    sort_side(matcher, &matcher->before, pass);
    sort_side(matcher, &matcher->after, pass);
    for (size_t i = 0, j = 0;
         i < matcher->before.entries.count && j < matcher->after.entries.count;) {
        struct entry *old = &matcher->before.entries.items[i],
                     *new = &matcher->after.entries.items[j];
        if (!old->name || !new->name)
            break;
        int order = compare_keys(old, new);
        if (!order && fabs(old->calls - new->calls) > tolerance * fmax(old->calls, 1))
            order = compare_falling(old->calls, new->calls);
        if (!order) {
            old->is_paired = new->is_paired = true;
            ARRAY_PUSH(pairing->pairs, (struct pair){ old->tally, new->tally });
        }
        i += order <= 0;
        j += order >= 0;
    }
}

struct pairing pairing_of(const struct tallies *before, const struct tallies *after)
{
    struct pairing pairing = { .before = before, .after = after };
    struct matcher matcher = { .before = side_of(before), .after = side_of(after) };
    for (enum pass pass = 0; pass < PASSES; pass++)
        pair_by(&pairing, &matcher, pass);
    ARRAY_EACH (entry, matcher.after.entries)
        if (!entry->is_paired)
            ARRAY_PUSH(pairing.pairs, (struct pair){ NULL, entry->tally });
    ARRAY_EACH (entry, matcher.before.entries)
        if (!entry->is_paired)
            ARRAY_PUSH(pairing.pairs, (struct pair){ entry->tally, NULL });
    ARRAY_FREE(matcher.before.entries);
    ARRAY_FREE(matcher.after.entries);
    string_pool_free(&matcher.strings);
    return pairing;
}

struct finding pairing_finding(struct verdict *verdict, const struct pairing *pairing,
                               const struct pair *pair, enum check check, enum measure measure)
{
    struct finding finding = pair->after
                                 ? tallies_finding(pairing->after, pair->after, check, measure)
                                 : tallies_finding(pairing->before, pair->before, check, measure);
    if (pair->after)
        finding.tally = pair->after - pairing->after->tallies.items;
    if (pair->before)
        finding.baseline_tally = pair->before - pairing->before->tallies.items;
    if (pair->before && pair->after && strcmp(pair->before->family, pair->after->family) != 0)
        finding.detail = verdict_format(verdict, "was %s",
                                        tally_function(pairing->before, pair->before)->short_name);
    return finding;
}

static bool all_known(struct run_values runs)
{
    for (size_t i = 0; i < runs.count; i++)
        if (isnan(runs.values[i]))
            return false;
    return true;
}

bool pairing_take_change(const struct pairing *pairing, enum design design, double *before,
                         double *after, struct finding *finding)
{
    struct run_values old = { before, pairing->before->run_count };
    struct run_values new = { after, pairing->after->run_count };
    bool is_known = all_known(old) && all_known(new);
    if (is_known)
        finding->change = change_of(design, old, new);
    free(before);
    free(after);
    return is_known;
}

void pairing_free(struct pairing *pairing)
{
    ARRAY_FREE(pairing->pairs);
}
