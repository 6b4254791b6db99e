#include "gate/pairing.h"

#include "gate/stable_names.h"

static char *any_library_name(const char *library)
{
    (void)library;
    return format_text("any");
}

static struct index_key key_of(const struct tally *tally, char *(*library_name)(const char *),
                               struct string_pool *strings)
{
    return (struct index_key){
        (uintptr_t)string_pool_intern(strings, tally->name),
        (uintptr_t)string_pool_take(strings, library_name(tally->library)),
        0,
    };
}

/* Pairs what is still unpaired and has the same key. pairs[i] is that of after's tally i. */
static void pair_by(struct pairing *pairing, bool *taken, char *(*library_name)(const char *))
{
    struct string_pool strings = { 0 };
    struct index_map map = { 0 };
    const struct tally *before = pairing->before->tallies.items;
    for (size_t i = 0; i < pairing->before->tallies.count; i++)
        if (!taken[i])
            index_map_intern(&map, key_of(&before[i], library_name, &strings), i);
    ARRAY_EACH (pair, pairing->pairs) {
        if (pair->before)
            continue;
        uint32_t found = index_map_find(&map, key_of(pair->after, library_name, &strings));
        if (found != NO_INDEX && !taken[found]) {
            pair->before = &before[found];
            taken[found] = true;
        }
    }
    index_map_free(&map);
    string_pool_free(&strings);
}

struct pairing pairing_of(const struct tallies *before, const struct tallies *after)
{
    struct pairing pairing = { .before = before, .after = after };
    ARRAY_EACH (tally, after->tallies)
        ARRAY_PUSH(pairing.pairs, (struct pair){ NULL, tally });

    bool *taken = allocate(before->tallies.count, sizeof *taken);
    pair_by(&pairing, taken, stable_library_name);
    pair_by(&pairing, taken, loose_library_name);
    pair_by(&pairing, taken, any_library_name);
    for (size_t i = 0; i < before->tallies.count; i++)
        if (!taken[i])
            ARRAY_PUSH(pairing.pairs, (struct pair){ &before->tallies.items[i], NULL });
    free(taken);
    return pairing;
}

struct finding pairing_finding(const struct pairing *pairing, const struct pair *pair,
                               enum check check, enum measure measure)
{
    struct finding finding = pair->after
                                 ? tallies_finding(pairing->after, pair->after, check, measure)
                                 : tallies_finding(pairing->before, pair->before, check, measure);
    if (pair->after)
        finding.tally = pair->after - pairing->after->tallies.items;
    if (pair->before)
        finding.baseline_tally = pair->before - pairing->before->tallies.items;
    return finding;
}

void pairing_free(struct pairing *pairing)
{
    ARRAY_FREE(pairing->pairs);
}
