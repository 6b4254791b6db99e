/* One thread's calling-context tree, and the table that finds a call's place in it. Owner only. */
#ifndef AUDITPROF_RECORD_EDGE_H
#define AUDITPROF_RECORD_EDGE_H

#include "record/callee.h"
#include "record/timeline.h"

enum { EDGE_CACHED_ROWS = 16 };

/* Calls from one site to one callee under one context. Several edges may lead to one context. */
struct edge {
    /* Enough to count a call, in one cache line. */
    struct edge *next_by_address;
    const struct rec_context *parent;
    uintptr_t return_address;
    const struct callee *callee;
    struct rec_context *context;
    uint64_t careful_at; /* the context's call count at which to leave the quick path */
    uintptr_t resume;    /* 0 if the call's return cannot be seen */
    uint32_t is_tail_call;
    uint32_t frame_flags; /* enum rec_frame_flag */

    uintptr_t real_return;
    struct stretch before, inside;
    rec_offset rows[EDGE_CACHED_ROWS];

    struct edge *next_by_site;
    const void *site;
    struct edge *above;
    uint32_t epoch;   /* in which it was filed by address */
    uint8_t gap_bits; /* the calls between its bursts double each time */
    bool knows_path;  /* false below a folded context */
};

/* Addresses change when objects are reloaded and sites do not, so edges are filed by both. */
struct edge_table {
    struct edge **by_address;
    uintptr_t mask;
    struct edge **by_site;
    size_t count;
    uint32_t epoch;
    struct edge root;
    struct rec_context root_context; /* in no recording */
};

/* Returns false when there is no memory. A flat table's root has no context. */
bool edge_table_start(struct edge_table *table, bool is_flat);
void edge_table_forget_addresses(struct edge_table *table);

ALWAYS_INLINE uintptr_t edge_hash(const void *parent, uintptr_t place)
{
    const uintptr_t golden = (uintptr_t)(0x9e3779b97f4a7c15 >> (64 - 8 * sizeof golden)) | 1;
    return (((uintptr_t)parent + place) * golden) >> (sizeof golden == 8 ? 36 : 12);
}

ALWAYS_INLINE struct edge **edge_bucket(const struct edge_table *table, const void *parent,
                                        uintptr_t return_address, const struct callee *callee)
{
    return &table->by_address[edge_hash(parent, return_address ^ (uintptr_t)callee) & table->mask];
}

ALWAYS_INLINE struct edge *edge_find(const struct edge_table *table,
                                     const struct rec_context *parent, uintptr_t return_address,
                                     const struct callee *callee)
{
    struct edge *edge = *edge_bucket(table, parent, return_address, callee);

    while (likely(edge) && (unlikely(edge->return_address != return_address) ||
                            unlikely(edge->parent != parent) || unlikely(edge->callee != callee)))
        edge = edge->next_by_address;
    return edge;
}

/* For a call that edge_find does not know. Returns NULL when there is no room. */
struct edge *edge_add(struct edge_table *table, struct timeline *timeline, struct edge *above,
                      uintptr_t return_address, struct callee *callee, bool needs_return);

#endif
