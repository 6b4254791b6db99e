/* Call trees, summed over threads and runs. */
#ifndef AUDITPROF_PROFILE_TREE_H
#define AUDITPROF_PROFILE_TREE_H

#include "profile/profile.h"

/* A node with no function stands for the code that made the calls around it. */
struct tree_node {
    uint32_t parent;                    /* a lower index */
    uint32_t first_child, next_sibling; /* by falling weight, then calls */
    uint32_t depth;                     /* 0 at the root */
    uint32_t function;                  /* NO_INDEX for the root and for a caller */
    uint32_t site;                      /* one of the node's sites */
    /* Bottom-up: the site by which most of its bytes, or else calls, came; NULL if none has a line.
     */
    const struct site_source *line;
    uint64_t line_weight;
    bool recursive; /* top-down: the function is also further up */
    bool uncounted; /* top-down: its function has counted calls, but not here */
    bool pathless;  /* top-down: it is at the top only because its callers were not kept */
    bool tail_call; /* every one of its calls was a tail call */
    uint64_t calls;
    uint64_t self_ns;
    uint64_t total_ns;
    uint64_t errors;
    uint64_t bytes; /* top-down: 0 for a caller */
    /* Top-down, for sums over the tree as with the times: nested bytes are in these once. */
    uint64_t self_bytes, total_bytes;
    uint32_t figures_flags;
};

enum tree_measure { TREE_TIME, TREE_CALLS, TREE_BYTES, TREE_ERRORS };

/* items[0] is a root that stands for everything. */
struct tree {
    struct tree_node *items;
    size_t count, capacity;
    enum tree_measure measure; /* TREE_TIME, until tree_order */
    uint32_t *context_nodes;   /* top-down: each context's node, or NO_INDEX if it was left out */
    uint64_t *left_out_ns; /* top-down: for each context, the time in its calls that have no node */
};

/* Callees under their callers; each total is the node's self time plus its children's totals,
   plus that of any of its calls that are `pathless`.
   `selected` is as for rows_group: other contexts are left out, their children move up, and their
   time stays in the totals above them, as it does in a row's. A call that the function above did
   not make itself hangs under a node for its caller, whose calls are those of its children. Needs
   resolved sites. */
struct tree tree_top_down(const struct profile *profile, const bool *selected);

/* The selected functions, with their callers under them, and under those the profiled calls that
   were in progress. Every node has the figures of the function at the top, so its children share
   them out. It ends at 64 levels, or at the level that passes a million nodes. Needs resolved
   sites. */
struct tree tree_bottom_up(const struct profile *profile, const bool *selected);

/* How much of the tree's measure a node stands for. */
uint64_t tree_weight(const struct tree *tree, uint32_t node);

void tree_order(struct tree *tree, enum tree_measure measure);

/* The next node in depth-first order, or NO_INDEX. */
uint32_t tree_next(const struct tree *tree, uint32_t node);

void tree_free(struct tree *tree);

#endif
