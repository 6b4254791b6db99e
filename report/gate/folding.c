#include "gate/folding.h"

size_t folding_aliases(struct names *binaries, const struct profile *profile,
                       const struct function *function, const struct function_symbol **aliases)
{
    if (!(function->flags & REC_FUNCTION_PLANNED))
        return 0;
    struct binary *binary = names_binary(binaries, profile, function->object);
    const struct function_symbol *named = function_named(binary, function->mangled);
    if (!named)
        return 0;
    size_t count;
    const struct function_symbol *table = function_table(binary, &count);
    size_t first = named - table, end = first;
    while (first > 0 && table[first - 1].address == named->address)
        first--;
    while (end < count && table[end].address == named->address)
        end++;
    *aliases = &table[first];
    return end - first;
}

void folding_follow(struct names *binaries, const struct tallies *folded, struct tallies *other)
{
    struct index_map by_symbol = { 0 };
    for (uint32_t i = 0; i < other->tallies.count; i++)
        if (tally_function(other, &other->tallies.items[i])->flags & REC_FUNCTION_PLANNED)
            index_map_intern(&by_symbol, index_key_of(other->tallies.items[i].symbol), i);

    ARRAY_EACH (tally, folded->tallies) {
        const struct function_symbol *aliases;
        size_t count = by_symbol.count && tally->runs
                           ? folding_aliases(binaries, folded->profile,
                                             tally_function(folded, tally), &aliases)
                           : 0;
        struct tally *joined = NULL;
        for (size_t i = 0; count > 1 && i < count; i++) {
            uint32_t found = index_map_find(
                &by_symbol, index_key_of(string_pool_intern(&other->strings, aliases[i].name)));
            struct tally *twin = found == NO_INDEX ? NULL : &other->tallies.items[found];
            if (!twin || !twin->runs || twin == joined)
                continue;
            if (joined) {
                tallies_join(other, twin, joined);
                continue;
            }
            joined = twin;
            joined->symbol = string_pool_intern(&other->strings, tally->symbol);
            joined->family = string_pool_intern(&other->strings, tally->family);
        }
    }
    index_map_free(&by_symbol);
}
