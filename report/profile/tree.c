#include "profile/tree.h"

#include "profile/bytes.h"

enum { BOTTOM_UP_LEVELS = 64, BOTTOM_UP_NODES = 1000000 };

struct builder {
    const struct profile *profile;
    struct tree tree;
    struct index_map nodes;
    struct index_map lines; /* from a file, a line and a node */
    ARRAY(uint64_t) line_weights;
};

static struct builder begin_tree(const struct profile *profile)
{
    struct builder builder = { .profile = profile };
    ARRAY_PUSH(builder.tree,
               (struct tree_node){ .parent = NO_INDEX, .function = NO_INDEX, .site = NO_INDEX });
    return builder;
}

static struct index_key name_key(const char *mangled, const char *library, uint32_t parent)
{
    return (struct index_key){ (uintptr_t)mangled, (uintptr_t)library, parent };
}

/* The child of `parent` for a function, or with NO_INDEX for the site's caller. With no parent, it
   is a pathless one of the root's. */
static uint32_t child_node(struct builder *builder, uint32_t parent, uint32_t function,
                           uint32_t site, bool tail_call)
{
    const struct site_source *source = &builder->profile->sites.items[site].source;
    struct index_key key = { 0, function, parent };
    if (function == NO_INDEX)
        key = name_key(source->mangled, source->library, parent);
    uint32_t index = index_map_intern(&builder->nodes, key, builder->tree.count);
    if (index == builder->tree.count) {
        bool pathless = parent == NO_INDEX;
        parent = pathless ? 0 : parent;
        uint32_t depth = builder->tree.items[parent].depth + 1;
        ARRAY_PUSH(builder->tree, (struct tree_node){ .parent = parent,
                                                      .depth = depth,
                                                      .function = function,
                                                      .site = site,
                                                      .tail_call = true,
                                                      .pathless = pathless });
    }
    builder->tree.items[index].tail_call &= tail_call;
    return index;
}

static void add_figures(struct tree_node *node, uint64_t calls, uint64_t self_ns, uint64_t total_ns,
                        uint32_t flags)
{
    node->calls = saturating_sum(node->calls, calls);
    node->self_ns = saturating_sum(node->self_ns, self_ns);
    node->total_ns = saturating_sum(node->total_ns, total_ns);
    node->figures_flags |= flags;
}

static void add_outcomes(struct tree_node *node, uint64_t bytes, uint64_t errors)
{
    node->bytes = saturating_sum(node->bytes, bytes);
    node->errors = saturating_sum(node->errors, errors);
}

uint64_t tree_weight(const struct tree *tree, uint32_t index)
{
    const struct tree_node *node = &tree->items[index];
    switch (tree->measure) {
    case TREE_TIME:
        return node->total_ns;
    case TREE_CALLS:
        return node->calls;
    case TREE_BYTES:
        return node->bytes > node->total_bytes ? node->bytes : node->total_bytes;
    default:
        return node->errors;
    }
}

struct rank {
    bool is_whole;
    uint64_t weight, calls;
    uint32_t node;
};

static int compare_ranks(const void *left, const void *right)
{
    const struct rank *a = left, *b = right;
    if (a->is_whole != b->is_whole)
        return a->is_whole ? 1 : -1;
    if (a->weight != b->weight)
        return a->weight < b->weight ? -1 : 1;
    if (a->calls != b->calls)
        return a->calls < b->calls ? -1 : 1;
    return a->node > b->node ? -1 : 1;
}

void tree_order(struct tree *tree, enum tree_measure measure)
{
    struct tree_node *nodes = tree->items;
    tree->measure = measure;
    struct rank *ranks = allocate(tree->count, sizeof *ranks);
    for (uint32_t i = 0; i < tree->count; i++) {
        /* The time of a piece with no path is in a whole path too, which tells more. */
        ranks[i] = (struct rank){ !nodes[i].pathless, tree_weight(tree, i), nodes[i].calls, i };
        nodes[i].first_child = nodes[i].next_sibling = NO_INDEX;
    }
    qsort(ranks + 1, tree->count - 1, sizeof *ranks, compare_ranks);
    for (size_t i = 1; i < tree->count; i++) {
        struct tree_node *node = &nodes[ranks[i].node];
        node->next_sibling = nodes[node->parent].first_child;
        nodes[node->parent].first_child = ranks[i].node;
    }
    free(ranks);
}

static struct tree finish_tree(struct builder *builder)
{
    index_map_free(&builder->nodes);
    index_map_free(&builder->lines);
    ARRAY_FREE(builder->line_weights);
    tree_order(&builder->tree, TREE_TIME);
    return builder->tree;
}

static bool is_tail_call(const struct site *site)
{
    return site->kind == SITE_TAIL_CALL || site->source.route == ROUTE_TAIL_CALL;
}

/* A flag for each context: whether it or a descendant is selected and has figures. */
static bool *find_active(const struct profile *profile, const bool *selected)
{
    bool *active = allocate(profile->contexts.count, sizeof *active);
    for (size_t i = profile->contexts.count; i-- > 0;) {
        const struct context *context = &profile->contexts.items[i];
        if ((!selected || selected[context->site]) && !figures_are_empty(&context->figures))
            active[i] = true;
        if (active[i] && context->parent != NO_INDEX)
            active[context->parent] = true;
    }
    return active;
}

/* For each selected context, the self time of those below it, down to the next selected ones. */
static uint64_t *find_left_out_time(const struct profile *profile, const bool *selected)
{
    uint64_t *left_out_ns = allocate(profile->contexts.count, sizeof *left_out_ns);
    for (size_t i = profile->contexts.count; selected && i-- > 0;) {
        const struct context *context = &profile->contexts.items[i];
        if (!selected[context->site] && context->parent != NO_INDEX) {
            uint64_t ns = saturating_sum(left_out_ns[i], context->figures.self_ns);
            left_out_ns[context->parent] = saturating_sum(left_out_ns[context->parent], ns);
        }
    }
    return left_out_ns;
}

static struct index_key node_name_key(const struct profile *profile, const struct tree_node *node)
{
    if (node->function == NO_INDEX) {
        const struct site_source *source = &profile->sites.items[node->site].source;
        return name_key(source->mangled, source->library, 0);
    }
    const struct function *function = &profile->functions.items[node->function];
    return name_key(function->mangled, function->library, 0);
}

/* Where a counted function is also entered through a pointer, or inlined, only samples or the calls
   that it makes show it. Callers must not have their children's calls yet. */
static void mark_uncounted(const struct profile *profile, struct tree *tree)
{
    struct index_map counted = { 0 }, folded = { 0 };
    for (size_t i = 1; i < tree->count; i++) {
        if (tree->items[i].calls)
            index_map_intern(&counted, node_name_key(profile, &tree->items[i]), 0);
        if (tree->items[i].figures_flags & FIGURES_FOLDED)
            index_map_intern(&folded, node_name_key(profile, &tree->items[i]), 0);
    }
    for (struct tree_node *node = tree->items + 1; node < tree->items + tree->count; node++) {
        enum site_kind kind = profile->sites.items[node->site].kind;
        bool has_count = node->calls || node->recursive ||
                         (node->function != NO_INDEX && kind != SITE_SAMPLED && kind != SITE_ROOT);
        /* A call whose path was not kept may well have been made from a counted one. */
        struct index_key key = node_name_key(profile, node);
        bool unsure =
            node->function == NO_INDEX ? node->pathless : index_map_find(&folded, key) != NO_INDEX;
        node->uncounted = !has_count && !unsure && index_map_find(&counted, key) != NO_INDEX;
    }
    index_map_free(&counted);
    index_map_free(&folded);
}

/* A node's total is never below what was measured for its calls, which its children fall short of
   where paths were not kept. Those calls are elsewhere in the tree, so the root counts no such
   time. */
static void add_up(const struct profile *profile, struct tree *tree)
{
    uint64_t *measured_ns = allocate(tree->count, sizeof *measured_ns), all_ns = 0;
    for (size_t i = 0; i < profile->contexts.count; i++) {
        uint32_t node = tree->context_nodes[i];
        if (node != NO_INDEX)
            measured_ns[node] =
                saturating_sum(measured_ns[node], profile->contexts.items[i].figures.total_ns);
    }
    ARRAY_EACH (node, *tree)
        all_ns = saturating_sum(all_ns, node->total_ns);
    for (size_t i = tree->count - 1; i > 0; i--) {
        struct tree_node *node = &tree->items[i], *parent = &tree->items[node->parent];
        if (node->total_ns < measured_ns[i])
            node->total_ns = measured_ns[i];
        /* Pathless calls may lie within each other. */
        if (node->total_ns > all_ns && all_ns >= measured_ns[i])
            node->total_ns = all_ns;
        parent->total_bytes = saturating_sum(parent->total_bytes, node->total_bytes);
        if (node->parent != 0 && parent->function == NO_INDEX) {
            add_figures(parent, node->calls, 0, node->total_ns, node->figures_flags);
            add_outcomes(parent, 0, node->errors);
        } else {
            add_figures(parent, 0, 0, node->total_ns, 0);
        }
    }
    tree->items[0].total_ns = all_ns;
    free(measured_ns);
}

struct tree tree_top_down(const struct profile *profile, const bool *selected)
{
    struct builder builder = begin_tree(profile);
    uint32_t *node_of = allocate(profile->contexts.count, sizeof *node_of);
    bool *active = find_active(profile, selected);
    uint64_t *bytes = bytes_of_selection(profile, selected);
    builder.tree.context_nodes = allocate(profile->contexts.count, sizeof(uint32_t));
    builder.tree.left_out_ns = find_left_out_time(profile, selected);
    for (size_t i = 0; i < profile->contexts.count; i++) {
        const struct context *context = &profile->contexts.items[i];
        const struct site *site = &profile->sites.items[context->site];
        uint32_t node = node_of[i] = context->parent == NO_INDEX ? 0 : node_of[context->parent];
        builder.tree.context_nodes[i] = NO_INDEX;
        if (!active[i] || (selected && !selected[context->site]))
            continue;
        uint32_t above = builder.tree.items[node].function;
        bool recursive = context->figures.flags & FIGURES_RECURSIVE;
        if (context->parent == NO_INDEX && (context->figures.flags & FIGURES_FOLDED))
            node = NO_INDEX;
        if (!recursive && !profile_is_made_by(profile, site, above))
            node = child_node(&builder, node, NO_INDEX, context->site, false);
        node = child_node(&builder, node, context->function, context->site, is_tail_call(site));
        node_of[i] = builder.tree.context_nodes[i] = node;
        builder.tree.items[node].recursive |= recursive;
        const struct figures *figures = &context->figures;
        add_figures(&builder.tree.items[node], figures->calls, figures->self_ns,
                    saturating_sum(figures->self_ns, builder.tree.left_out_ns[i]), figures->flags);
        add_figures(&builder.tree.items[0], figures->calls, 0, 0, figures->flags);
        struct tree_node *added = &builder.tree.items[node];
        add_outcomes(added, figures->bytes, figures->errors);
        added->total_bytes = added->self_bytes = saturating_sum(added->self_bytes, bytes[i]);
    }
    free(bytes);
    free(active);
    free(node_of);
    mark_uncounted(profile, &builder.tree);

    add_up(profile, &builder.tree);
    return finish_tree(&builder);
}

/* One selected context on its way up. */
struct climber {
    uint32_t origin, context, node;
};

static void step_to(struct builder *builder, struct climber *climber, uint32_t function,
                    uint32_t site, bool tail_call)
{
    const struct figures *figures = &builder->profile->contexts.items[climber->origin].figures;
    climber->node = child_node(builder, climber->node, function, site, tail_call);
    add_figures(&builder->tree.items[climber->node], figures->calls, figures->self_ns,
                figures->total_ns, figures->flags);
    add_outcomes(&builder->tree.items[climber->node], figures->bytes, figures->errors);
}

static void note_line(struct builder *builder, const struct climber *climber,
                      const struct site_source *source)
{
    if (!source->line)
        return;
    const struct figures *figures = &builder->profile->contexts.items[climber->origin].figures;
    struct index_key key = { (uintptr_t)source->file, source->line, climber->node };
    uint32_t index = index_map_intern(&builder->lines, key, builder->line_weights.count);
    if (index >= builder->line_weights.count)
        ARRAY_PUSH(builder->line_weights, 0);
    uint64_t *weight = &builder->line_weights.items[index];
    *weight = saturating_sum(*weight, figures->bytes ? figures->bytes : figures->calls);
    struct tree_node *node = &builder->tree.items[climber->node];
    if (*weight >= node->line_weight) {
        node->line = source;
        node->line_weight = *weight;
    }
}

static void step_to_caller(struct builder *builder, struct climber *climber, uint32_t index)
{
    const struct site *site = &builder->profile->sites.items[index];
    step_to(builder, climber, NO_INDEX, index, is_tail_call(site));
    note_line(builder, climber, &site->source);
}

/* Goes to the caller, and on to the call in progress. Returns false at the top. */
static bool climb(struct builder *builder, struct climber *climber)
{
    const struct profile *profile = builder->profile;
    const struct context *context = &profile->contexts.items[climber->context];
    const struct site *site = &profile->sites.items[context->site];
    if (context->parent == NO_INDEX) {
        if (site->kind != SITE_ROOT)
            step_to_caller(builder, climber, context->site);
        return false;
    }
    const struct context *parent = &profile->contexts.items[context->parent];
    bool made_by_parent = profile_is_made_by(profile, site, parent->function);
    if (!made_by_parent)
        step_to_caller(builder, climber, context->site);
    step_to(builder, climber, parent->function, parent->site, made_by_parent && is_tail_call(site));
    if (made_by_parent)
        note_line(builder, climber, &site->source);
    climber->context = context->parent;
    return true;
}

struct tree tree_bottom_up(const struct profile *profile, const bool *selected)
{
    struct builder builder = begin_tree(profile);
    ARRAY(struct climber) climbers = { 0 };
    for (uint32_t i = 0; i < profile->contexts.count; i++) {
        const struct context *context = &profile->contexts.items[i];
        const struct figures *figures = &context->figures;
        if ((selected && !selected[context->site]) || figures_are_empty(figures))
            continue;
        struct climber climber = { i, i, 0 };
        step_to(&builder, &climber, context->function, context->site, false);
        add_figures(&builder.tree.items[0], figures->calls, figures->self_ns, figures->self_ns,
                    figures->flags);
        ARRAY_PUSH(climbers, climber);
    }
    for (int level = 0; level < BOTTOM_UP_LEVELS && builder.tree.count < BOTTOM_UP_NODES; level++) {
        size_t kept = 0;
        ARRAY_EACH (climber, climbers)
            if (climb(&builder, climber))
                climbers.items[kept++] = *climber;
        climbers.count = kept;
    }
    ARRAY_FREE(climbers);
    return finish_tree(&builder);
}

uint32_t tree_next(const struct tree *tree, uint32_t node)
{
    if (tree->items[node].first_child != NO_INDEX)
        return tree->items[node].first_child;
    for (; node != NO_INDEX; node = tree->items[node].parent)
        if (tree->items[node].next_sibling != NO_INDEX)
            return tree->items[node].next_sibling;
    return NO_INDEX;
}

void tree_free(struct tree *tree)
{
    free(tree->context_nodes);
    free(tree->left_out_ns);
    tree->context_nodes = NULL;
    tree->left_out_ns = NULL;
    ARRAY_FREE(*tree);
}
