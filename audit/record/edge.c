#include "record/edge.h"

#include "base/heap.h"
#include "base/text.h"
#include "record/engine.h"

enum { FIRST_EPOCH = 1, FIRST_BUCKETS = 64, MOST_EDGES_PER_CONTEXT = 4, SPARE_EDGES = 16384 };

/* One callee as called from one place, shared by all threads. The key is the image and the ELF
   address, or else the bare address. */
struct site {
    struct trie_node node;
    uintptr_t route;
};

struct call {
    struct callee *callee;
    const struct site *site;
    rec_offset function;
    bool is_tail_call;
};

static struct edge **site_bucket(const struct edge_table *table, const void *parent,
                                 const void *site)
{
    return &table->by_site[edge_hash(parent, (uintptr_t)site) & table->mask];
}

static void file_by_site(struct edge_table *table, struct edge *edge)
{
    struct edge **bucket = site_bucket(table, edge->parent, edge->site);

    edge->next_by_site = *bucket;
    signal_fence();
    *bucket = edge;
}

static void file_by_address(struct edge_table *table, struct edge *edge)
{
    struct edge **bucket = edge_bucket(table, edge->parent, edge->return_address, edge->callee);

    edge->epoch = table->epoch;
    edge->next_by_address = *bucket;
    signal_fence();
    *bucket = edge;
}

/* A signal handler may jump out at any point, so the table is sound after every step. */
static bool resize(struct edge_table *table, size_t buckets)
{
    struct edge **fresh = heap_allocate_lines(2 * buckets * sizeof(struct edge *));
    struct edge **old = table->by_site;
    size_t old_buckets = old ? table->mask + 1 : 0;

    if (!fresh)
        return false;
    table->by_address = fresh;
    table->by_site = fresh + buckets;
    signal_fence();
    table->mask = buckets - 1;
    for (size_t i = 0; i < old_buckets; i++) {
        for (struct edge *edge = old[i], *next; edge; edge = next) {
            next = edge->next_by_site;
            file_by_site(table, edge);
            if (edge->epoch == table->epoch)
                file_by_address(table, edge);
        }
    }
    return true;
}

bool edge_table_start(struct edge_table *table, bool is_flat)
{
    table->epoch = FIRST_EPOCH;
    table->root.context = is_flat ? NULL : &table->root_context;
    table->root.knows_path = true;
    return resize(table, FIRST_BUCKETS);
}

void edge_table_forget_addresses(struct edge_table *table)
{
    if (!table->count)
        return;
    memset(table->by_address, 0, (table->mask + 1) * sizeof(struct edge *));
    table->epoch++;
}

static struct edge *find_by_site(const struct edge_table *table, const void *parent,
                                 const void *site)
{
    struct edge *edge = *site_bucket(table, parent, site);

    while (edge && (edge->site != site || edge->parent != parent))
        edge = edge->next_by_site;
    return edge;
}

/* Private memory follows the size of the recording, even once that is full. */
static struct edge *new_edge(struct edge_table *table, const struct edge *model)
{
    size_t contexts = load_relaxed(&store_header->used_bytes) / sizeof(struct rec_context);
    struct edge *edge = table->count < contexts * MOST_EDGES_PER_CONTEXT + SPARE_EDGES
                            ? heap_allocate_lines(sizeof *edge)
                            : NULL;

    if (!edge)
        return NULL;
    *edge = *model;
    if (++table->count > table->mask / 2)
        resize(table, (table->mask + 1) * 4);
    file_by_site(table, edge);
    return edge;
}

static struct rec_context *new_context(struct timeline *timeline, const struct rec_context *model,
                                       enum store_need need)
{
    struct rec_context *context = store_allocate(sizeof *context, need);

    if (!context)
        return NULL;
    *context = *model;
    context->min_ticks = UINT64_MAX;
    context->next = timeline->record->contexts;
    store_release(&timeline->record->contexts, store_offset(context));
    return context;
}

static struct rec_context *folded_context(struct edge_table *table, struct timeline *timeline,
                                          const struct call *call)
{
    struct edge *holder = find_by_site(table, NULL, call->callee->function);

    if (!holder)
        holder = new_edge(table, &(struct edge){ .site = call->callee->function });
    if (holder && !holder->context)
        holder->context = new_context(
            timeline,
            &(struct rec_context){ .function = call->function, .flags = REC_CONTEXT_FOLDED },
            STORE_FOLDED);
    return holder ? holder->context : NULL;
}

static struct rec_context *own_context(struct timeline *timeline, const struct edge *above,
                                       const struct call *call, bool is_recursive)
{
    struct image *holder = (struct image *)call->site->node.owner;
    struct rec_context model = {
        .parent = above->above ? store_offset(above->context) : 0,
        .function = call->function,
        .site_object = image_record(holder),
        .from_object = image_record(call->callee->importer),
    };

    if (model.site_object)
        model.return_address = call->site->node.number;
    /* A recursive call's parent need not be the function that made the jump. */
    if (is_recursive)
        model.flags = REC_CONTEXT_RECURSION;
    else if (call->is_tail_call && model.parent)
        model.flags = REC_CONTEXT_TAIL_CALL;
    return new_context(timeline, &model, STORE_PATH);
}

static bool is_on_path(const struct edge *edge, const struct function *function)
{
    while (edge->above && edge->callee->function != function)
        edge = edge->above;
    return edge->above;
}

/* Recursive calls hang from the nearest edge that is not recursive. So a path names every function
   in progress, and still cannot grow beyond twice their number. */
static struct edge *edge_at_site(struct edge_table *table, struct timeline *timeline,
                                 struct edge *above, const struct call *call)
{
    __builtin_prefetch(site_bucket(table, above->context, call->site));
    bool is_recursive = is_on_path(above, call->callee->function);
    /* Any other edge would have been found by address, and in a large tree a search is slow. */
    bool may_exist = is_recursive || table->epoch != FIRST_EPOCH;
    struct edge *edge = may_exist ? find_by_site(table, above->context, call->site) : NULL;

    if (edge)
        return edge;
    struct edge model = {
        .parent = above->context,
        .callee = call->callee,
        .frame_flags = is_recursive ? REC_FRAME_RECURSIVE : 0,
        .site = call->site,
        .above = above,
    };
    if (above->knows_path && is_recursive && (above->frame_flags & REC_FRAME_RECURSIVE)) {
        const struct edge *twin = edge_at_site(table, timeline, above->above, call);
        model.above = above->above;
        model.context = twin ? twin->context : NULL;
    } else if (above->knows_path) {
        model.context = own_context(timeline, above, call, is_recursive);
    }
    if (!model.context && !(model.context = folded_context(table, timeline, call)))
        return NULL;
    model.knows_path = !(model.context->flags & REC_CONTEXT_FOLDED);
    timeline_start_stretch(timeline, &model.before);
    timeline_start_stretch(timeline, &model.inside);
    return new_edge(table, &model);
}

static struct site *site_at(struct callee *callee, uintptr_t return_address, bool is_tail_call)
{
    /* A call to a function that never returns may be an object's last instruction. */
    struct image *holder = is_tail_call ? NULL : image_near(callee->importer, return_address - 1);

    return trie_intern(&callee->sites, holder, return_address - (holder ? holder->bias : 0),
                       sizeof(struct site));
}

struct edge *edge_add(struct edge_table *table, struct timeline *timeline, struct edge *above,
                      uintptr_t return_address, struct callee *callee, bool needs_return)
{
    uintptr_t real_return = engine->real_return(return_address);
    bool is_tail_call = real_return != return_address;
    struct site *site = site_at(callee, return_address, is_tail_call);
    struct call call = { callee, site, callee_record(callee), is_tail_call };
    struct edge *edge = site && call.function ? edge_at_site(table, timeline, above, &call) : NULL;

    if (!edge)
        return NULL;
    if (edge->epoch == table->epoch)
        edge_table_forget_addresses(table); /* so that it is never in two chains */
    edge->return_address = return_address;
    edge->real_return = real_return;
    edge->is_tail_call = is_tail_call;
    /* A tail call returns through its caller's stub. */
    edge->resume = needs_return && !is_tail_call
                       ? engine->route(&site->route, callee->target, real_return)
                       : callee->target;
    edge->careful_at = 0;
    file_by_address(table, edge);
    return edge;
}
