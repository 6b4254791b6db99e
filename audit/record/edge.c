#include "record/edge.h"

#include "base/heap.h"
#include "base/text.h"
#include "record/outcome_rules.h"

enum { FIRST_CAPACITY = 64, MOST_TALLIES_OF_A_KIND = 48 };

/* The sizes of one callee's calls, by thread and calling object. */
struct shared_sizes {
    struct trie_node node;
    struct rec_sizes *record;
};

static bool make_room(struct thread *thread, size_t number)
{
    if (number < thread->edge_capacity)
        return true;
    size_t capacity = MAXIMUM(2 * number, FIRST_CAPACITY);
    struct edge **edges = heap_allocate(capacity * sizeof(struct edge *));
    if (!edges)
        return false;
    memcpy(edges, thread->edges, thread->edge_capacity * sizeof(struct edge *));
    thread->edges = edges;
    signal_fence();
    thread->edge_capacity = capacity;
    return true;
}

static struct rec_sizes *sizes_for(struct thread *thread, const struct site *site,
                                   rec_offset listed)
{
    struct shared_sizes *sizes =
        trie_intern(&site->callee->sizes, thread, (uintptr_t)site_image(site), sizeof *sizes);

    if (sizes && !sizes->record &&
        (sizes->record = store_allocate(sizeof *sizes->record, STORE_DETAIL))) {
        sizes->record->site = listed;
        sizes->record->next = thread->record->sizes;
        store_release(&thread->record->sizes, store_offset(sizes->record));
    }
    return sizes ? sizes->record : NULL;
}

static struct rec_context *list_context(struct thread *thread, const struct path *path)
{
    const struct path *above = path_above(path);
    const struct edge *parent = above ? thread_edge(thread, above) : NULL;
    const struct rec_site *site = path->site ? site_record(path->site) : NULL;
    enum store_need need = above ? STORE_PATH : STORE_FOLDED;

    /* An unlisted parent is one of calibration's calls, interrupted by a handler of SIGTRAP. */
    if ((path->site && !site) || (above && !(parent && parent->is_listed)))
        return NULL;
    struct rec_context *context = store_allocate(sizeof *context, need);
    if (!context)
        return NULL;
    context->parent = parent ? store_offset(parent->context) : 0;
    context->site = site ? store_offset(site) : 0;
    context->flags = path->flags & (PATH_RECURSION | PATH_FOLDED);
    context->path = (uint32_t)path_key(path);
    context->next = thread->record->contexts;
    store_release(&thread->record->contexts, store_offset(context));
    return context;
}

struct edge *edge_for(struct thread *thread, struct path *path)
{
    struct edge *edge = thread_edge(thread, path);

    if (edge || !heap_has_room_for_details() || !make_room(thread, path->number))
        return edge;
    bool is_listed = !path->site || !path->site->is_unlisted;
    struct rec_context *context =
        is_listed ? list_context(thread, path) : heap_allocate_lines(sizeof *context);
    bool has_facts = path->site && path->site->callee->facts;
    if (!context ||
        !(edge = heap_allocate_lines(has_facts ? sizeof *edge : offsetof(struct edge, fast))))
        return NULL;
    edge->context = context;
    edge->path = path;
    edge->is_listed = is_listed;
    context->sp = UINTPTR_MAX;
    if (path->site && (edge->facts = path->site->callee->facts))
        outcome_rules_make(edge, is_listed && edge->facts->size
                                     ? sizes_for(thread, path->site, context->site)
                                     : NULL);
    signal_fence();
    return thread->edges[path->number] = edge;
}

struct rec_tally *edge_tally(struct thread *thread, struct edge *edge, enum rec_tally_kind kind,
                             uint64_t number, rec_offset link)
{
    struct rec_context *context = edge->context;
    struct rec_tally *tally;
    unsigned others = 0;

    /* A child forked in a signal handler may have linked a tally a second time, to itself. */
    for (rec_offset offset = context->tallies; offset; offset = tally->next) {
        tally = store_at(offset);
        if (tally->kind == kind && tally->number == number && tally->link == link)
            return tally;
        others += tally->kind == kind;
        if (tally->next >= offset)
            break;
    }
    if (others >= MOST_TALLIES_OF_A_KIND && (number || link))
        return edge_tally(thread, edge, kind, 0, 0);
    thread->is_disturbed = true;
    if (!edge->is_listed || !(tally = store_allocate(sizeof *tally, STORE_DETAIL)))
        return NULL;
    *tally = (struct rec_tally){ context->tallies, kind, number, link, 0, 0, 0 };
    store_release(&context->tallies, store_offset(tally));
    return tally;
}
