#include "record/observe.h"

#include "base/tick.h"
#include "record/engine.h"
#include "record/outcome_rules.h"

ARCH_KEEPS_REGISTERS bool observe_result(uintptr_t word, uintptr_t result)
{
    const struct path *call = (const struct path *)(word - ROUTE_NEEDS_RESULT);

    if (unlikely(fast.tick != *tick_word))
        return false;
    /* A tail call that it made may have left its own path in `fast`. */
    struct edge *edge = thread_edge(fast.thread, call->leads_to);
    if (unlikely(!edge) || !outcome_succeed_plainly(edge, result))
        return false;
    fast.path = path_key(path_above(call));
    store_relaxed(fast.shown, (uint32_t)fast.path);
    return true;
}
