/* The usual sizes and results of calls, in a form that takes a few instructions to count. Safe on
   the edge's own thread at any moment. */
#ifndef AUDITPROF_RECORD_OUTCOME_RULES_H
#define AUDITPROF_RECORD_OUTCOME_RULES_H

#include "record/thread.h"

/* From the edge's facts. `sizes` is NULL if it has none, or if there was no room. */
void outcome_rules_make(struct edge *edge, struct rec_sizes *sizes);

/* Whether there is anything to count when the function returns. */
static inline bool outcome_needs_result(const struct call_facts *facts)
{
    return facts && (facts->failure || facts->size >= SIZE_ONE);
}

static inline bool outcome_needs_arguments(const struct call_facts *facts)
{
    return facts && (facts->role == ROLE_LOCKS ||
                     (facts->size && facts->size != SIZE_RESULT && facts->size != SIZE_INT_RESULT &&
                      facts->size != SIZE_ONE));
}

ALWAYS_INLINE void outcome_add_bytes(struct edge *edge, const struct size_rule *rule,
                                     uintptr_t bytes)
{
    unsigned bucket =
        63 ^ __builtin_clzll(
                 ((uint64_t)bytes & ((UINT64_C(1) << (RECORDING_SIZE_BUCKETS - 1)) - 1)) << 1 | 1);

    arch_add(&edge->context->bytes, bytes);
    arch_add(&rule->sizes[bucket], 1);
}

ALWAYS_INLINE uintptr_t outcome_size(const struct edge *edge, const struct size_rule *rule)
{
    return edge->factors[rule->factors[0]] * edge->factors[rule->factors[1]];
}

ALWAYS_INLINE void outcome_enter(struct edge *edge, uintptr_t first, uintptr_t second,
                                 uintptr_t third, uintptr_t fourth)
{
    edge->factors[0] = first;
    edge->factors[1] = second;
    edge->factors[2] = third;
    edge->factors[3] = fourth;
    outcome_add_bytes(edge, &edge->on_entry, outcome_size(edge, &edge->on_entry));
}

/* Returns false, and counts nothing, unless the call plainly succeeded and its callers are not
 * wanted. */
ALWAYS_INLINE bool outcome_succeed_plainly(struct edge *edge, uintptr_t result)
{
    if (unlikely(((result + edge->result_addend) & edge->result_mask) >= edge->result_bound))
        return false;
    edge->factors[FACTOR_RESULT] = result;
    uintptr_t bytes = outcome_size(edge, &edge->on_return);
    if (!edge_skips_callers(edge, bytes))
        return false;
    outcome_add_bytes(edge, &edge->on_return, bytes);
    return true;
}

#endif
