/* The usual sizes and results of calls, in a form that takes a few instructions to count. Safe on
   the edge's own thread at any moment. */
#ifndef AUDITPROF_RECORD_OUTCOME_RULES_H
#define AUDITPROF_RECORD_OUTCOME_RULES_H

#include "record/thread.h"

/* From the edge's facts. `sizes` is NULL if it has none, or if there was no room. */
void outcome_rules_make(struct edge *edge, struct rec_sizes *sizes);

/* Whether there is anything to count or to check when the function returns. */
static inline bool outcome_needs_result(const struct call_facts *facts)
{
    return facts && (facts->failure || facts->returns_twice ||
                     (facts->size && !call_facts_are_a_copy(facts)));
}

static inline bool outcome_needs_arguments(const struct call_facts *facts)
{
    return facts && (facts->role == ROLE_LOCKS ||
                     (facts->size && facts->size != SIZE_RESULT && facts->size != SIZE_INT_RESULT &&
                      facts->size != SIZE_ONE));
}

ALWAYS_INLINE void outcome_add_bytes(struct edge *edge, uintptr_t bytes)
{
    uint64_t bounded = bytes & ((UINT64_C(1) << (RECORDING_SIZE_BUCKETS - 1)) - 1);
    size_t bucket = 63 ^ (size_t)__builtin_clzll(2 * bounded + 1);

    arch_add(&edge->context->bytes, bytes);
    arch_add(&edge->fast.sizes[bucket], 1);
}

/* What the fast path does too. */
ALWAYS_INLINE void outcome_enter(struct edge *edge, const uintptr_t *arguments)
{
    for (int i = 0; i < CALL_ARGUMENTS; i++)
        edge->fast.factors[i] = arguments[i];
    if (call_facts_are_a_copy(edge->facts))
        outcome_add_bytes(edge, arguments[2]);
}

/* Returns false, and counts nothing, unless the call plainly succeeded and its callers are not
   wanted. It has no branch on the function, since all share this code. */
ALWAYS_INLINE bool outcome_succeed_plainly(struct edge *edge, uintptr_t result)
{
    const uintptr_t *factors = edge->fast.factors;

    if (unlikely(((result + edge->result_addend) & edge->result_mask) >= edge->result_bound))
        return false;
    uintptr_t bytes = (factors[edge->size_factors[0]] | (result & edge->size_mask)) *
                      factors[edge->size_factors[1]];
    if (!edge_skips_callers(edge, bytes))
        return false;
    outcome_add_bytes(edge, bytes);
    return true;
}

#endif
