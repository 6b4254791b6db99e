#include "record/placing.h"

#include "record/edge.h"
#include "record/engine.h"
#include "record/outcome.h"

/* Most paths of a large program are taken once or twice, and would fill the recording. So a thread
   has credit for a few thousand, and earns more by its calls. The last of the credit goes to paths
   that prove busy, and an overdraft to those that may lead to much of the time. */
enum { FREE_PATHS = 4096, RESERVED_PATHS = 256, OVERDRAFT_PATHS = 8192, ALWAYS_OWN_DEPTH = 2 };

static int64_t paths_left(const struct thread *thread)
{
    return thread->path_credit / PLACING_CALLS_PER_PATH + FREE_PATHS;
}

bool placing_has_earned_path(const struct thread *thread, const struct edge *edge)
{
    enum { BUSY_CALLS = 16 }; /* since its latest sample */

    return edge->path->site->callee->function->was_long
               ? paths_left(thread) > -OVERDRAFT_PATHS
               : edge_calls(edge) - edge->accounted_calls >= BUSY_CALLS && paths_left(thread) > 0;
}

/* A site's first path takes no more room than its folded one would, and a function makes few
   tail calls. */
static bool may_add_path(const struct thread *thread, const struct path *caller,
                         const struct site *site, bool has_earned)
{
    if (has_earned || site->is_unlisted || paths_left(thread) > RESERVED_PATHS)
        return true;
    return !(caller->flags & PATH_BELOW_FOLDED) &&
           (caller->depth < ALWAYS_OWN_DEPTH || site->is_tail_call ||
            !load_relaxed(&site->shown_as->paths) ||
            (site->callee->function->was_long && paths_left(thread) > -OVERDRAFT_PATHS));
}

static bool takes_no_return(const struct site *site)
{
    return site->callee->is_leaf || (site->is_unlisted && site->callee->definer);
}

static struct site *site_of(struct thread *thread, struct callee *callee, uintptr_t return_address)
{
    thread->is_disturbed = true;
    return callee->function ? site_at(callee, return_address, engine->route_at(return_address))
                            : NULL;
}

struct edge *placing_find(struct thread *thread, struct edge *caller, struct callee *callee,
                          uintptr_t return_address, struct fast_slot **slot)
{
    struct site *site = site_of(thread, callee, return_address);
    if (!site)
        return NULL;
    bool is_first = !load_relaxed(&site->shown_as->paths);
    bool may_add = may_add_path(thread, caller->path, site, slot_path(&thread->slots, *slot));
    struct path *path = path_for_call(caller->path, site, may_add);

    if (!path)
        return NULL;
    if (!is_first && !thread_edge(thread, path) && !(path->flags & PATH_FOLDED))
        thread->path_credit -= PLACING_CALLS_PER_PATH;
    struct edge *edge = edge_for(thread, path);
    if (!edge && (path = path_folded(site)))
        edge = edge_for(thread, path);
    if (edge && !*slot)
        *slot =
            slots_add(&thread->slots, placing_key(caller, callee, return_address), return_address);
    if (edge && *slot) {
        bool is_leaf = takes_no_return(edge->path->site);
        slot_set_context(*slot, &thread->slots.unarmed);
        (*slot)->path = is_leaf ? 0 : path_key(edge->path);
        if (is_leaf)
            (*slot)->resume = path_key(edge->path);
    }
    return edge;
}

/* A tail call returns through its caller's stub, which puts back the path before both. */
static uintptr_t fast_route(struct thread *thread, struct edge *caller, const struct edge *edge,
                            uintptr_t return_address)
{
    struct callee *callee = edge->path->site->callee;

    if (!edge->facts && edge->path->site->is_tail_call)
        return callee->target;
    struct site *site = site_of(thread, callee, return_address);
    struct path *call = site ? path_for_route(caller->path, site, edge->path) : NULL;
    if (!call)
        return 0;
    uintptr_t word = outcome_needs_result(edge->facts) ? (uintptr_t)call + ROUTE_NEEDS_RESULT
                                                       : path_key(caller->path);
    return engine->route(&call->stub, callee->target, return_address, word,
                         outcome_needs_arguments(edge->facts));
}

bool placing_arm(struct thread *thread, struct edge *caller, struct edge *edge,
                 uintptr_t return_address, struct fast_slot *slot)
{
    const struct site *site = edge->path->site;
    const struct callee *callee = site->callee;

    /* The handler gives a function that reads its return address the real one. */
    if (callee->needs_handler || (site->is_tail_call && (callee->flags & REC_FUNCTION_UNTIMED)))
        return false;
    if (slot->path) {
        uintptr_t resume = fast_route(thread, caller, edge, return_address);
        if (!resume)
            return false;
        slot->resume = resume;
        signal_fence();
    }
    slot_set_context(slot, edge->context);
    return true;
}
