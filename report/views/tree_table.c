#include "views/tree_table.h"

#include "cpu/cpu_profile.h"
#include "profile/coverage.h"
#include "views/row_cells.h"
#include "views/rows_table.h"

enum { NEAR_LEVELS = 8 };

static const struct column columns[] = {
    { "depth", NULL, COLUMN_ID, 0 },        { "symbol", NULL, COLUMN_TEXT, 0 },
    { "library", NULL, COLUMN_TEXT, 0 },    { NULL, "Share", COLUMN_PERCENT, 0 },
    { "calls", "Calls", COLUMN_COUNT, 0 },  { NULL, "Bytes", COLUMN_BYTES, 0 },
    { NULL, "Errors", COLUMN_COUNT, 0 },    { "total_ns", "Total", COLUMN_NS, 0 },
    { "self_ns", "Self", COLUMN_NS, 1 },    { NULL, "Function", COLUMN_TEXT, 0 },
    { NULL, "Line", COLUMN_TEXT, 0 },       { NULL, "Library", COLUMN_TEXT, 2 },
    { "mangled", NULL, COLUMN_TEXT, 0 },    { "kind", NULL, COLUMN_TEXT, 0 },
    { "note", "Note", COLUMN_TEXT, 0 },     { "estimated", NULL, COLUMN_ID, 0 },
    { "bytes", NULL, COLUMN_BYTES, 0 },     { "errors", NULL, COLUMN_COUNT, 0 },
    { "undercounted", NULL, COLUMN_ID, 0 }, { "file", NULL, COLUMN_TEXT, 0 },
    { "line", NULL, COLUMN_ID, 0 },         { "calls_estimated", NULL, COLUMN_ID, 0 },
};

struct label {
    const char *kind, *mangled, *library;
    const char *name; /* for programs */
    struct cell for_people;
};

struct filler {
    struct table *table;
    const struct profile *profile;
    const struct tree *tree;
    struct summary summary;
    bool *shown;
    size_t left_out;
    bool has_callers, has_samples, has_uncounted, has_estimates;
};

static uint64_t weight_of(const struct tree *tree, uint32_t index)
{
    const struct tree_node *node = &tree->items[index];
    /* Distant callers count for less, or one deep stack would fill the screen. */
    uint64_t halvings = saturating_difference(node->depth, NEAR_LEVELS);
    if (tree->measure != TREE_TIME && !tree->context_nodes)
        return tree_weight(tree, index) >> (halvings < 63 ? halvings : 63);
    if (tree->measure != TREE_TIME)
        return tree_weight(tree, index);
    if (!(tree->items[0].figures_flags & FIGURES_TIMED))
        return node->calls;
    return node->total_ns > node->self_ns ? node->total_ns : node->self_ns;
}

static int compare_nodes(const void *left, const void *right, void *tree)
{
    uint32_t a = *(const uint32_t *)left, b = *(const uint32_t *)right;
    if (weight_of(tree, a) != weight_of(tree, b))
        return weight_of(tree, a) > weight_of(tree, b) ? -1 : 1;
    return a < b ? -1 : 1;
}

/* Returns how many nodes it leaves out. */
static size_t choose_nodes(const struct tree *tree, size_t limit, bool *shown)
{
    uint32_t *order = allocate(tree->count, sizeof *order);
    for (uint32_t i = 0; i < tree->count; i++)
        order[i] = i;
    if (tree->count > limit)
        qsort_r(order, tree->count, sizeof *order, compare_nodes, (void *)tree);
    size_t count = 0;
    shown[0] = true;
    for (size_t i = 0; i < tree->count && count < limit; i++) {
        for (uint32_t node = order[i]; !shown[node]; node = tree->items[node].parent) {
            shown[node] = true;
            count++;
        }
    }
    free(order);
    return tree->count - 1 - count;
}

static bool is_sampled(const struct filler *filler, const struct tree_node *node)
{
    return node->function != NO_INDEX &&
           !site_is_counted(&filler->profile->sites.items[node->site]);
}

/* From the bottom up, a node with calls stands for a caller of the counted function at the top.
   Only that function's own callers were counted; those beyond a sampled one were sampled. */
static struct cell calls_cell(struct filler *filler, const struct tree_node *node)
{
    const struct tree_node *nodes = filler->tree->items;
    filler->has_samples |= is_sampled(filler, node);
    if (!node->calls && (is_sampled(filler, node) || node->function == NO_INDEX ||
                         node->figures_flags & FIGURES_CALLS_SHARED))
        return cell_empty();
    struct cell cell = cell_integer(node->calls);
    cell.undercounted =
        node->function != NO_INDEX &&
        coverage_may_be_short(filler->profile, &filler->profile->functions.items[node->function]);
    if (filler->tree->context_nodes)
        cell.estimate = node->figures_flags & FIGURES_CALLS_SHARED;
    else
        for (uint32_t i = node->parent; i != 0 && !cell.estimate; i = nodes[i].parent)
            cell.estimate = is_sampled(filler, &nodes[i]);
    return cell;
}

/* A function that has a size shows its own bytes, and any other node those of the calls in it. */
static uint64_t bytes_of(const struct tree_node *node)
{
    return node->bytes ? node->bytes : node->total_bytes;
}

static void add_row(struct filler *filler, const struct tree_node *node, struct label label)
{
    bool timed = node->figures_flags & FIGURES_TIMED;
    bool estimated = figures_are_estimates(node->figures_flags);
    struct cell share = cell_empty(), total = cell_empty(), self = cell_empty();
    if (timed || node->total_ns) {
        total = row_total_cell(node->figures_flags, node->total_ns);
        if (!total.recursive && !node->pathless)
            share = cell_real(summary_share(&filler->summary, node->total_ns));
    }
    if (timed && (node->self_ns || (node->function != NO_INDEX && !is_sampled(filler, node))))
        self = cell_integer(node->self_ns);
    self.estimate = estimated;
    filler->has_estimates |= estimated;
    label.for_people.indent = node->depth - 1;
    filler->has_uncounted |= node->uncounted;
    const char *note = node->uncounted   ? "uncounted"
                       : node->pathless  ? "no path"
                       : node->recursive ? "recursive"
                                         : NULL;
    struct cell calls = calls_cell(filler, node);
    struct cell bytes =
        cell_if(bytes_of(node) || (node->figures_flags & FIGURES_SIZED), bytes_of(node));
    struct cell errors = cell_if(node->figures_flags & FIGURES_FALLIBLE, node->errors);
    bytes.estimate = errors.estimate = calls.estimate || (!node->bytes && is_sampled(filler, node));
    const struct cell cells[LENGTH_OF(columns)] = {
        cell_integer(node->depth - 1),
        cell_text(label.name),
        cell_text(label.library),
        share,
        calls,
        bytes.integer ? bytes : cell_empty(),
        errors.integer ? errors : cell_empty(),
        total,
        self,
        label.for_people,
        node->line ? cell_text(table_format(filler->table, "%s:%u",
                                            text_file_name(node->line->file), node->line->line))
                   : cell_empty(),
        cell_text(label.library),
        cell_text(label.mangled),
        cell_text(label.kind),
        cell_text(node->tail_call ? "tail call" : note),
        cell_integer(estimated),
        bytes,
        errors,
        cell_integer(calls.undercounted),
        cell_text(node->line ? node->line->file : NULL),
        cell_if_known(node->line ? node->line->line : 0),
        cell_integer(calls.estimate),
    };
    table_add_row(filler->table, cells);
}

static struct label label_of(struct filler *filler, const struct tree_node *node)
{
    if (node->function != NO_INDEX) {
        const struct function *function = &filler->profile->functions.items[node->function];
        const char *kind = !is_sampled(filler, node) ? "function"
                           : node->calls             ? "caller"
                                                     : "sampled";
        return (struct label){ kind, function->mangled, function->library, function->name,
                               cell_name(function->name, function->short_name) };
    }
    const struct site_source *source = &filler->profile->sites.items[node->site].source;
    filler->has_callers = true;
    return (struct label){ "caller", source->mangled, source->library, source->name,
                           cell_name(table_format(filler->table, "[%s]", source->name),
                                     table_format(filler->table, "[%s]", source->short_name)) };
}

static void add_other_children(struct filler *filler, uint32_t parent, bool pathless)
{
    const struct tree_node *nodes = filler->tree->items;
    struct tree_node sum = { .parent = parent,
                             .depth = nodes[parent].depth + 1,
                             .function = NO_INDEX,
                             .pathless = pathless };
    const struct tree_node *last = NULL;
    size_t count = 0;
    for (uint32_t i = nodes[parent].first_child; i != NO_INDEX; i = nodes[i].next_sibling) {
        if (filler->shown[i] || nodes[i].pathless != pathless)
            continue;
        count++;
        last = &nodes[i];
        sum.calls = saturating_sum(sum.calls, nodes[i].calls);
        sum.total_ns = saturating_sum(sum.total_ns, pathless ? 0 : nodes[i].total_ns);
        sum.errors = saturating_sum(sum.errors, nodes[i].errors);
        sum.bytes = saturating_sum(sum.bytes, bytes_of(&nodes[i]));
        sum.figures_flags |= nodes[i].figures_flags;
    }
    /* Pathless calls may lie within each other, so their times have no sum. */
    if (pathless)
        sum.figures_flags &= ~FIGURES_TIMED;
    if (!count)
        return;
    if (count == 1 && last->first_child == NO_INDEX) {
        add_row(filler, last, label_of(filler, last));
        filler->left_out--;
        return;
    }
    const char *name = table_format(filler->table, "(%s more)", figure_count(count).text);
    struct label label = { .kind = "others", .name = name, .for_people = cell_text(name) };
    label.for_people.tone = TONE_FAINT;
    add_row(filler, &sum, label);
}

/* The first of these siblings that is shown. */
static uint32_t first_shown(const struct filler *filler, uint32_t node)
{
    while (node != NO_INDEX && !filler->shown[node])
        node = filler->tree->items[node].next_sibling;
    return node;
}

void tree_table_fill(struct table *table, const struct profile *profile, const struct tree *tree,
                     size_t node_limit)
{
    struct filler filler = { .table = table,
                             .profile = profile,
                             .tree = tree,
                             .summary = summary_of(profile, NO_INDEX),
                             .shown = allocate(tree->count, sizeof(bool)) };
    filler.left_out = choose_nodes(tree, node_limit, filler.shown);
    table_add_columns(table, columns, LENGTH_OF(columns));
    for (uint32_t parent = 0, node = tree->items[0].first_child; parent != NO_INDEX;) {
        node = first_shown(&filler, node);
        if (node != NO_INDEX) {
            add_row(&filler, &tree->items[node], label_of(&filler, &tree->items[node]));
            parent = node;
            node = tree->items[node].first_child;
        } else {
            add_other_children(&filler, parent, false);
            add_other_children(&filler, parent, true);
            node = tree->items[parent].next_sibling;
            parent = tree->items[parent].parent;
        }
    }
    free(filler.shown);
    if (filler.has_callers)
        TABLE_FOOTNOTE(table, "[name] is a caller that was not profiled itself; its figures are "
                              "those of the calls that it made.");
    if (filler.has_uncounted)
        TABLE_FOOTNOTE(table, "uncounted: entered in a way that is not counted, such as through a "
                              "pointer, so this time is not in the function's own total.");
    if (tree->items[0].figures_flags & FIGURES_FOLDED)
        TABLE_FOOTNOTE(table,
                       "Rare paths were not kept. Their calls stand at the top, noted \"no "
                       "path\", with no share: their time is in their real callers' totals.");
    if (filler.has_samples)
        TABLE_FOOTNOTE(table, "Code that was not counted, and the callers above it, are known from "
                              "samples.");
    if (filler.has_estimates)
        TABLE_FOOTNOTE(table, ROWS_TABLE_ESTIMATE_NOTE);
    if (filler.left_out)
        table_note_left_out(table, filler.left_out);
}
