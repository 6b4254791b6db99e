#include "record/outcome_rules.h"

enum { FACTOR_ONE = CALL_ARGUMENTS, FACTOR_ZERO };

/* Indexed by enum size_place. The sizes that are not here need more than a product. */
static const uint8_t factors_of[][2] = {
    [SIZE_NOWHERE] = { FACTOR_ZERO, FACTOR_ZERO }, [SIZE_ARGUMENT_1] = { 0, FACTOR_ONE },
    [SIZE_ARGUMENT_2] = { 1, FACTOR_ONE },         [SIZE_ARGUMENT_3] = { 2, FACTOR_ONE },
    [SIZE_ARGUMENT_1_TIMES_2] = { 0, 1 },          [SIZE_ARGUMENT_2_TIMES_3] = { 1, 2 },
    [SIZE_ONE] = { FACTOR_ONE, FACTOR_ONE },       [SIZE_RESULT] = { FACTOR_ZERO, FACTOR_ONE },
};

/* For when the recording has no room. */
static uint64_t lost_sizes[RECORDING_SIZE_BUCKETS];

static void set_success(struct edge *edge, uintptr_t addend, uintptr_t mask, uintptr_t bound)
{
    edge->result_addend = addend;
    edge->result_mask = mask;
    edge->result_bound = bound;
}

void outcome_rules_make(struct edge *edge, struct rec_sizes *sizes)
{
    const struct call_facts *facts = edge->facts;

    edge->fast.path = path_key(edge->path);
    edge->fast.sizes = !facts->size ? &edge->unsized_calls : sizes ? sizes->calls : lost_sizes;
    edge->fast.factors[FACTOR_ONE] = 1;
    edge->callers.worth_left = facts->size_kind == REC_SIZE_ALLOCATED ? 0 : UINTPTR_MAX;
    edge->size_mask = facts->size == SIZE_RESULT ? UINTPTR_MAX : 0;
    if (facts->size < COUNT_OF(factors_of)) {
        edge->size_factors[0] = factors_of[facts->size][0];
        edge->size_factors[1] = factors_of[facts->size][1];
    }
    if (facts->size >= COUNT_OF(factors_of) || facts->failure == FAILS_SHORT ||
        facts->returns_twice)
        set_success(edge, 0, 0, 0);
    else if (facts->failure == FAILS_WITH_NULL)
        set_success(edge, UINTPTR_MAX, UINTPTR_MAX, UINTPTR_MAX);
    else if (facts->failure == FAILS_WITH_CODE)
        set_success(edge, 0, UINT32_MAX, 1);
    else if (facts->failure == FAILS_WITH_NEGATIVE_INT || facts->size == SIZE_ONE)
        set_success(edge, 0, UINT32_MAX, UINT32_C(1) << 31);
    else
        set_success(edge, 0, UINTPTR_MAX, UINTPTR_MAX);
}
