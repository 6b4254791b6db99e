#include "record/path.h"

#include "base/heap.h"

_Static_assert(PATH_SCATTER *PATH_GATHER == 1, "one undoes the other");

_Alignas(8) struct path path_root;

static uint32_t last_number;

static struct path *intern(struct path *caller, struct site *site)
{
    struct path *path = heap_has_room_for_details()
                            ? trie_intern(&site->paths, caller, 0, sizeof *path)
                            : trie_find(&site->paths, caller, 0);

    if (path && !load_relaxed(&path->site))
        store_relaxed(&path->site, site);
    return path;
}

/* Threads that race here all write the same, but for the number. */
static struct path *make_own(struct path *path, unsigned flags)
{
    const struct path *above = path_above(path);

    if (!load_acquire(&path->number)) {
        path->depth = above ? MINIMUM(above->depth + 1, UINT16_MAX) : 1;
        path->flags = flags | (above ? above->flags & PATH_BELOW_FOLDED : PATH_BELOW_FOLDED);
        compare_and_swap(&path->number, &(uint32_t){ 0 }, add_atomically(&last_number, 1));
        store_release(&path->leads_to, path);
    }
    return path;
}

struct path *path_folded(struct site *site)
{
    struct path *path = intern(NULL, site->shown_as);

    return path ? make_own(path, PATH_FOLDED) : NULL;
}

struct path *path_find_folded(const struct site *site)
{
    struct path *path = trie_find(&site->shown_as->paths, NULL, 0);

    return path && load_acquire(&path->number) ? path : NULL;
}

static bool is_on_path(const struct path *path, const struct callee *callee)
{
    for (; !callee_is_leaf(callee) && path && path != &path_root; path = path_above(path))
        if (path->site->callee->function == callee->function)
            return true;
    return false;
}

struct path *path_for_call(struct path *caller, struct site *site, bool may_add)
{
    site = site->shown_as;
    bool is_recursive = is_on_path(caller, site->callee);
    struct path *above =
        is_recursive && (caller->flags & PATH_RECURSION) ? path_above(caller) : caller;
    struct path *own = may_add ? intern(above, site) : trie_find(&site->paths, above, 0);

    if (!own || (!may_add && !load_acquire(&own->number)))
        return path_folded(site);
    return make_own(own, is_recursive ? PATH_RECURSION : 0);
}

struct path *path_for_route(struct path *caller, struct site *site, struct path *leads_to)
{
    struct path *call = intern(caller, site);
    struct path *known = call ? load_acquire(&call->leads_to) : NULL;

    if (call && (!known || (known->flags & PATH_FOLDED)))
        compare_and_swap(&call->leads_to, &known, leads_to);
    return call;
}
