/* The call tree, shared by all threads: a path is a site under the path of its caller. It holds no
   figures, so return stubs, forked children and coroutines on any thread may refer to it.
   Signal-safe. */
#ifndef AUDITPROF_RECORD_PATH_H
#define AUDITPROF_RECORD_PATH_H

#include "record/site.h"

enum path_flag {
    PATH_RECURSION = REC_CONTEXT_RECURSION,
    PATH_FOLDED = REC_CONTEXT_FOLDED,
    PATH_BELOW_FOLDED = 1 << 3, /* it or a path above it is folded, so some callers are unknown */
};

/* The key is the caller's path, or NULL for the site's folded one. */
struct path {
    struct trie_node node;
    struct site *site;
    struct path *leads_to; /* the path that counts these calls */
    uintptr_t stub;        /* returns to the caller's path */
    /* Of those that count calls: */
    uint32_t number; /* from 1; the root's is 0 */
    uint16_t depth;
    uint16_t flags; /* enum path_flag */
};

INTERNAL struct path path_root;

/* The path that counts a call. Recursive calls lead to one path under the nearest that is not
   recursive, so the tree stays finite. A new path is made only if `may_add`; else the calls lead to
   the site's folded path. NULL when there is no memory. */
struct path *path_for_call(struct path *caller, struct site *site, bool may_add);
/* What holds the return stub of the calls that `leads_to` counts. It may be that path itself. */
struct path *path_for_route(struct path *caller, struct site *site, struct path *leads_to);
struct path *path_folded(struct site *site);
/* NULL if the site has none yet. */
struct path *path_find_folded(const struct site *site);

/* NULL for the root and for a folded path. */
static inline struct path *path_above(const struct path *path)
{
    return (struct path *)path->node.owner;
}

/* Multiplying by an odd number scatters addresses, and its inverse brings them back. */
#define PATH_SCATTER ((uintptr_t)UINT64_C(0x9e3779b97f4a7c15))
#define PATH_GATHER ((uintptr_t)UINT64_C(0xf1de83e19937733d))

/* What the fast path knows it by: a multiple of 8, and 0 for the root. */
static inline uintptr_t path_key(const struct path *path)
{
    return ((uintptr_t)path - (uintptr_t)&path_root) * PATH_SCATTER;
}

static inline struct path *path_of_key(uintptr_t key)
{
    return (struct path *)((uintptr_t)&path_root + key * PATH_GATHER);
}

#endif
