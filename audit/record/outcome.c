#include "record/outcome.h"

#include "base/text.h"
#include "record/callers.h"
#include "record/edge.h"
#include "record/file_use.h"
#include "record/object.h"

/* In the first word of a FILE. It is part of the ABI, since ferror_unlocked is a macro. */
enum { STREAM_HAS_ERROR = 0x20 };

static uintptr_t size_of(enum size_place place, const uintptr_t *arguments, uintptr_t result)
{
    if (likely(place <= SIZE_ARGUMENT_3))
        return arguments[place - SIZE_ARGUMENT_1];
    switch (place) {
    case SIZE_ARGUMENT_1_TIMES_2:
        return arguments[0] * arguments[1];
    case SIZE_ARGUMENT_2_TIMES_3:
        return arguments[1] * arguments[2];
    case SIZE_RESULT:
        return MAXIMUM((intptr_t)result, 0);
    case SIZE_INT_RESULT:
        return MAXIMUM((int)result, 0);
    case SIZE_RESULT_TIMES_ARGUMENT_2:
        return result * arguments[1];
    case SIZE_RESULT_TIMES_ARGUMENT_3:
        return result * arguments[2];
    case SIZE_TEXT_ARGUMENT_1:
        return arguments[0] ? text_length((const char *)arguments[0]) : 0;
    case SIZE_TEXT_RESULT:
        return result ? text_length((const char *)result) : 0;
    default:
        return (int)result >= 0;
    }
}

static bool has_failed(const struct call_facts *facts, const uintptr_t *arguments, uintptr_t result)
{
    /* realloc frees a block that is to have no size. */
    if (likely(facts->failure == FAILS_WITH_NULL))
        return unlikely(!result) && (!facts->size || size_of(facts->size, arguments, result));
    switch (facts->failure) {
    case FAILS_WITH_MINUS_ONE:
        return result == UINTPTR_MAX;
    case FAILS_WITH_NEGATIVE_INT:
        return (int)result < 0;
    case FAILS_WITH_CODE:
        return (int)result > 0;
    case FAILS_SHORT:
        return result < arguments[2] && (*(const int *)arguments[3] & STREAM_HAS_ERROR);
    default:
        return false;
    }
}

bool outcome_succeed(struct edge *edge, uintptr_t result)
{
    const struct call_facts *facts = edge->facts;

    if (unlikely(has_failed(facts, edge->fast.factors, result)))
        return false;
    if (!facts->size)
        return true;
    uintptr_t bytes = size_of(facts->size, edge->fast.factors, result);
    if (!edge_skips_callers(edge, bytes))
        return false;
    outcome_add_bytes(edge, bytes);
    return true;
}

/* An allocator that replaces libc's sets the errno of the libc in its own namespace. */
ARCH_CALLS_PROGRAM static int errno_of(struct callee *callee)
{
    static const char name[] = "__errno_location";
    Lmid_t namespace = object_of(callee->definer)->namespace;
    uintptr_t function = load_relaxed(&callee->errno_location);

    for (struct image *image = image_list(); image && !function; image = image->next)
        if (object_of(image)->map && object_of(image)->namespace == namespace)
            FOR_EACH_SYMBOL (symbol, object_of(image), name, object_name_hash(name))
                if (symbol->st_shndx != SHN_UNDEF)
                    callee->errno_location = function = image->bias + symbol->st_value;
    return function ? *((int *(*)(void))function)() : 0;
}

/* Returns whether the call failed. */
static bool count_result(struct thread *thread, struct edge *edge, uintptr_t result)
{
    const struct call_facts *facts = edge->facts;

    if (outcome_succeed(edge, result))
        return false;
    if (!has_failed(facts, edge->fast.factors, result)) {
        uintptr_t bytes = size_of(facts->size, edge->fast.factors, result);
        outcome_add_bytes(edge, bytes);
        callers_count(thread, edge, bytes);
        return false;
    }
    int error =
        facts->failure == FAILS_WITH_CODE ? (int)result : errno_of(edge->path->site->callee);
    struct rec_tally *tally = edge_tally(thread, edge, REC_TALLY_ERROR, (unsigned)error, 0);
    if (tally)
        edge_add(tally, 1, 0);
    else
        add_atomically(&((struct rec_site *)store_at(edge->context->site))->loose_errors, 1);
    if (facts->failure == FAILS_SHORT)
        outcome_add_bytes(edge, size_of(facts->size, edge->fast.factors, result));
    return true;
}

void outcome_leave(struct thread *thread, struct edge *edge, uintptr_t result)
{
    uint64_t earlier_bytes = edge->context->bytes;
    bool is_failure = count_result(thread, edge, result);

    if (unlikely(edge->file_use))
        file_use_add_outcome(edge->file_use, edge->context->bytes - earlier_bytes, is_failure);
}

/* Sizes that need both the arguments and the result are taken to be as asked. */
void outcome_enter_loose(struct site *site, const uintptr_t *arguments)
{
    enum size_place place = site->callee->facts->size;
    struct rec_site *record = site_record(site);

    if (place == SIZE_RESULT_TIMES_ARGUMENT_2 || place == SIZE_RESULT_TIMES_ARGUMENT_3)
        add_atomically(
            &record->loose_bytes,
            size_of(place, arguments, arguments[place == SIZE_RESULT_TIMES_ARGUMENT_2 ? 2 : 3]));
    else if (place && (place < SIZE_ONE || place == SIZE_TEXT_ARGUMENT_1))
        add_atomically(&record->loose_bytes, size_of(place, arguments, 0));
}

void outcome_leave_loose(struct site *site, uintptr_t result)
{
    static const uintptr_t unknown[CALL_ARGUMENTS];
    const struct call_facts *facts = site->callee->facts;
    struct rec_site *record = outcome_needs_result(facts) ? site_record(site) : NULL;

    if (record && has_failed(facts, unknown, result))
        add_atomically(&record->loose_errors, 1);
    else if (record && facts->size)
        add_atomically(&record->loose_bytes, size_of(facts->size, unknown, result));
}
