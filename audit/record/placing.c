#include "record/placing.h"

#include "record/edge.h"
#include "record/engine.h"
#include "record/outcome.h"

/* Most paths of a large program are taken once or twice, and would fill the recording. Those that
   a site has only one of are free: its first, and its outermost. So are a thread's first few
   others. The rest are bought with time: see placing_has_earned_path. */
enum { FREE_PATHS = 1024 };

static struct path *find_path(struct thread *thread, struct path *caller, struct site *site)
{
    if (!load_relaxed(&site->shown_as->paths) || caller == &path_root || site->is_unlisted)
        return path_for_call(caller, site, true);

    bool is_free = thread->free_paths < FREE_PATHS;
    struct path *folded = is_free ? NULL : path_find_folded(site);
    struct edge *payer = folded ? thread_edge(thread, folded) : NULL;
    struct path *path =
        path_for_call(caller, site, is_free || (payer && placing_has_earned_path(thread, payer)));
    if (path && !(path->flags & PATH_FOLDED) && !thread_edge(thread, path)) {
        thread->free_paths += is_free;
        if (payer)
            payer->bought_paths += payer->bought_paths < UINT16_MAX;
    }
    return path;
}

static bool takes_no_return(const struct site *site)
{
    return callee_returns_unseen(site->callee) || (site->is_unlisted && site->callee->definer);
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
    struct path *path = site ? find_path(thread, caller->path, site) : NULL;
    if (!path)
        return NULL;
    struct edge *edge = edge_for(thread, path);
    if (!edge && (path = path_folded(site)))
        edge = edge_for(thread, path);
    if (edge && !*slot)
        *slot =
            slots_add(&thread->slots, placing_key(caller, callee, return_address), return_address);
    if (edge && *slot) {
        slots_disarm(&thread->slots, *slot);
        if (takes_no_return(edge->path->site)) {
            (*slot)->path = 0;
            (*slot)->resume = (uintptr_t)&edge->fast;
        } else {
            (*slot)->path = outcome_needs_arguments(edge->facts)
                                ? (uintptr_t)&edge->fast + EDGE_MARK
                                : path_key(edge->path);
        }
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
    return engine->route(&call->stub, callee->target, return_address, word);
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
