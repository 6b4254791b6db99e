#include "profile/bytes.h"

#include "common/call_facts.h"

enum { SIZE_KINDS = REC_SIZE_WRITTEN + 1 };

struct counter {
    const struct profile *profile;
    const struct context *contexts;
    const uint32_t *groups;
    const struct call_facts **facts; /* of each function, once needed */
    uint32_t *sized_above;           /* each context's nearest ancestor that has bytes */
};

static const struct call_facts *facts_of(struct counter *counter, uint32_t function)
{
    if (!counter->facts[function])
        counter->facts[function] =
            call_facts_of(counter->profile->functions.items[function].mangled);
    return counter->facts[function];
}

static unsigned kind_of(struct counter *counter, uint32_t context)
{
    return facts_of(counter, counter->contexts[context].function)->size_kind;
}

static bool is_nested(struct counter *counter, uint32_t index)
{
    unsigned kind = kind_of(counter, index);
    for (uint32_t above = index; (above = counter->sized_above[above]) != NO_INDEX;)
        if (counter->groups[above] == counter->groups[index] && kind_of(counter, above) == kind)
            return true;
    return false;
}

enum layer {
    LAYER_OTHER,
    LAYER_STREAM,  /* fwrite, fgets, printf */
    LAYER_BENEATH, /* libc's own read or write, which fills or empties a stream's buffer */
};

static bool is_system_call(const struct call_facts *facts)
{
    return facts->size == SIZE_RESULT && facts->failure == FAILS_WITH_MINUS_ONE;
}

bool bytes_are_handed_on(const char *outer_name, const char *inner_name)
{
    const struct call_facts *outer = call_facts_of(outer_name), *inner = call_facts_of(inner_name);
    return outer->size_kind == inner->size_kind && is_system_call(outer) == is_system_call(inner);
}

static enum layer layer_of(struct counter *counter, uint32_t index)
{
    const struct profile *profile = counter->profile;
    const struct context *context = &counter->contexts[index];
    const struct call_facts *facts = facts_of(counter, context->function);
    if (facts->size_kind != REC_SIZE_READ && facts->size_kind != REC_SIZE_WRITTEN)
        return LAYER_OTHER;
    if (!is_system_call(facts))
        return LAYER_STREAM;
    return profile_is_internal(profile, &profile->sites.items[context->site]) ? LAYER_BENEATH
                                                                              : LAYER_OTHER;
}

uint64_t *bytes_counted_once(const struct profile *profile, const struct context *contexts,
                             size_t count, const uint32_t *groups, size_t group_count)
{
    struct counter counter = { profile, contexts, groups,
                               allocate(profile->functions.count, sizeof(void *)),
                               allocate(count, sizeof *counter.sized_above) };
    uint64_t *bytes = allocate(count, sizeof *bytes);
    uint64_t(*streamed)[SIZE_KINDS] = allocate(group_count, sizeof *streamed);
    ARRAY(uint32_t) beneath[2] = { 0 }; /* those inside a stream's call, and then the others */
    for (uint32_t i = 0; i < count; i++) {
        uint32_t parent = contexts[i].parent;
        counter.sized_above[i] = parent == NO_INDEX || contexts[parent].figures.bytes
                                     ? parent
                                     : counter.sized_above[parent];
        if (groups[i] == NO_INDEX || !contexts[i].figures.bytes)
            continue;
        enum layer layer = layer_of(&counter, i);
        bool nested = is_nested(&counter, i);
        if (layer == LAYER_BENEATH)
            ARRAY_PUSH(beneath[!nested], i);
        else if (!nested)
            bytes[i] = contexts[i].figures.bytes;
        uint64_t *sum = &streamed[groups[i]][kind_of(&counter, i)];
        *sum = saturating_sum(*sum, layer == LAYER_STREAM ? bytes[i] : 0);
    }
    /* A buffer may be emptied anywhere, as in fflush or exit, so the tree cannot pair these. What
       moved beneath the streams counts as far as it is more than what passed through them. */
    for (size_t turn = 0; turn < LENGTH_OF(beneath); turn++) {
        ARRAY_EACH (index, beneath[turn]) {
            uint64_t *left = &streamed[groups[*index]][kind_of(&counter, *index)];
            bytes[*index] = saturating_difference(contexts[*index].figures.bytes, *left);
            *left = saturating_difference(*left, contexts[*index].figures.bytes);
        }
        ARRAY_FREE(beneath[turn]);
    }
    free(streamed);
    free(counter.sized_above);
    free(counter.facts);
    return bytes;
}

uint64_t *bytes_of_selection(const struct profile *profile, const bool *selected)
{
    uint32_t *groups = allocate(profile->contexts.count, sizeof *groups);
    for (size_t i = 0; selected && i < profile->contexts.count; i++)
        groups[i] = selected[profile->contexts.items[i].site] ? 0 : NO_INDEX;
    uint64_t *bytes =
        bytes_counted_once(profile, profile->contexts.items, profile->contexts.count, groups, 1);
    free(groups);
    return bytes;
}
