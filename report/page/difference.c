#include "page/difference.h"

#include "gate/stable_names.h"
#include "profile/bytes.h"
#include "profile/tree.h"

#include <inttypes.h>
#include <string.h>

enum side { SIDE_NOW, SIDE_BASELINE, SIDE_COUNT };

/* Of a node itself, in one run. */
struct amounts {
    double ns, calls, bytes;
};

struct joint_node {
    uint32_t parent, frame;
    bool profiled;
    struct amounts amounts[SIDE_COUNT];
};

struct joiner {
    struct catalog *catalog;
    const struct chosen_calls *sides[SIDE_COUNT];
    ARRAY(struct joint_node) nodes;
    struct index_map children;
    struct index_map stable_indexes; /* by frame */
    ARRAY(const char *) stable_names;
    struct string_pool strings;
};

static const char *build_id_of(const struct profile *profile, const char *library)
{
    ARRAY_EACH (object, profile->objects)
        if (strcmp(object->name, library) == 0)
            return object->build_id;
    return "";
}

/* Stripped code is named by its offset, which means nothing in another build. */
static bool is_named_alike(const struct joiner *joiner, const struct catalog_entry *entry)
{
    if (!strstr(entry->mangled, "+0x"))
        return true;
    const char *build_id = build_id_of(joiner->sides[SIDE_NOW]->profile, entry->library);
    return *build_id && strcmp(build_id, build_id_of(joiner->sides[SIDE_BASELINE]->profile,
                                                     entry->library)) == 0;
}

/* It has no library in it, as the two builds of a program often differ in name. */
static const char *stable_name(struct joiner *joiner, uint32_t frame)
{
    uint32_t index = index_map_intern(&joiner->stable_indexes, (struct index_key){ .a = frame },
                                      joiner->stable_names.count);
    if (index == joiner->stable_names.count) {
        const struct catalog_entry *entry = &joiner->catalog->entries.items[frame];
        char *name =
            is_named_alike(joiner, entry) ? stable_symbol(entry->mangled, entry->library) : NULL;
        ARRAY_PUSH(joiner->stable_names, string_pool_take(&joiner->strings, name));
    }
    return joiner->stable_names.items[index];
}

static uint32_t joint_child(struct joiner *joiner, uint32_t parent, uint32_t frame, bool profiled)
{
    const char *name = stable_name(joiner, frame);
    struct index_key key = { (uintptr_t)name, 0, parent };
    uint32_t index = index_map_intern(&joiner->children, key, joiner->nodes.count);
    if (index == joiner->nodes.count) {
        static const struct site_source unnamed = { .mangled = "(unnamed code)",
                                                    .name = "(unnamed code)",
                                                    .short_name = "(unnamed code)",
                                                    .library = "" };
        ARRAY_PUSH(joiner->nodes,
                   (struct joint_node){
                       .parent = parent,
                       .frame = name ? frame : catalog_caller(joiner->catalog, &unnamed) });
    }
    joiner->nodes.items[index].profiled |= profiled;
    return index;
}

static void add_side(struct joiner *joiner, enum side side)
{
    const struct profile *profile = joiner->sides[side]->profile;
    const bool *selected = joiner->sides[side]->selected;
    struct tree tree = tree_top_down(profile, selected);
    uint32_t *joint = allocate(tree.count, sizeof *joint);
    for (size_t i = 1; i < tree.count; i++) {
        const struct tree_node *node = &tree.items[i];
        joint[i] =
            joint_child(joiner, joint[node->parent], catalog_node(joiner->catalog, profile, node),
                        node->function != NO_INDEX);
    }
    uint64_t *bytes = bytes_of_selection(profile, selected);
    double runs = (double)profile->runs.count;
    for (size_t i = 0; i < profile->contexts.count; i++) {
        if (tree.context_nodes[i] == NO_INDEX)
            continue;
        const struct figures *figures = &profile->contexts.items[i].figures;
        struct amounts *sum = &joiner->nodes.items[joint[tree.context_nodes[i]]].amounts[side];
        sum->ns += ((double)figures->self_ns + (double)tree.left_out_ns[i]) / runs;
        sum->calls += (double)figures->calls / runs;
        sum->bytes += (double)bytes[i] / runs;
    }
    free(bytes);
    free(joint);
    tree_free(&tree);
}

/* The fields are those that script/flame_sources.js reads. */
static void write_tree(FILE *stream, const char *before, struct catalog *catalog,
                       const struct chosen_calls *now, const struct chosen_calls *baseline)
{
    fputs(before, stream);
    if (!now->profile || !baseline->profile) {
        fputs("null", stream);
        return;
    }
    struct joiner joiner = { .catalog = catalog, .sides = { now, baseline } };
    ARRAY_PUSH(joiner.nodes, (struct joint_node){ .parent = NO_INDEX, .frame = NO_INDEX });
    add_side(&joiner, SIDE_NOW);
    add_side(&joiner, SIDE_BASELINE);
    ARRAY_EACH (node, joiner.nodes) {
        fprintf(stream, "%c%" PRId32 ",%" PRId32 ",%d", node == joiner.nodes.items ? '[' : ',',
                (int32_t)node->parent, (int32_t)node->frame, node->profiled);
        for (const struct amounts *own = node->amounts; own < node->amounts + SIDE_COUNT; own++)
            fprintf(stream, ",%.0f,%.15g,%.15g", own->ns, own->calls, own->bytes);
    }
    fputc(']', stream);
    ARRAY_FREE(joiner.nodes);
    ARRAY_FREE(joiner.stable_names);
    index_map_free(&joiner.children);
    index_map_free(&joiner.stable_indexes);
    string_pool_free(&joiner.strings);
}

void difference_write(FILE *stream, const struct contents *contents)
{
    struct catalog *catalog = contents->catalog;
    write_tree(stream, "{\"counted\":", catalog, &contents->counted, &contents->baseline);
    write_tree(stream, ",\"stacks\":", catalog, &contents->stacks, &contents->baseline_stacks);
    write_tree(stream, ",\"charged\":", catalog, &contents->charged, &contents->baseline_charged);
    fputc('}', stream);
}
