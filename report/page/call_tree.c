#include "page/call_tree.h"

#include "formats/json_value.h"
#include "page/data.h"
#include "profile/bytes.h"
#include "profile/tree.h"

#include <inttypes.h>

/* As in script/tree_node.js. */
enum { NODE_PROFILED = 1, NODE_UNCOUNTED = 2, NODE_PATHLESS = 4 };

static json_t *place_json(const struct site_source *source)
{
    char *place = source->line      ? format_text("%s:%" PRIu32, source->file, source->line)
                  : source->address ? format_text("at 0x%" PRIx64, source->address)
                                    : NULL;
    json_t *text = json_text(place ? place : "");
    free(place);
    return text;
}

static void write_sites(FILE *stream, struct catalog *catalog, const struct profile *profile)
{
    static const char *const routes[] = {
        [ROUTE_DIRECT] = "", [ROUTE_INDIRECT] = "indirect", [ROUTE_TAIL_CALL] = "tail call"
    };
    fputs(",\n\"sites\":[", stream);
    ARRAY_EACH (site, profile->sites) {
        uint32_t caller =
            site->kind == SITE_ROOT ? NO_INDEX : catalog_caller(catalog, &site->source);
        fprintf(stream, "%s{\"caller\":%" PRId32 ",\"callee\":%" PRIu32 ",\"route\":\"%s\"",
                site == profile->sites.items ? "" : ",", (int32_t)caller,
                catalog_function(catalog, profile, site->function), routes[site->source.route]);
        data_write(stream, ",\"place\":", place_json(&site->source));
        fputc('}', stream);
    }
    fputc(']', stream);
}

static void write_node(FILE *stream, struct catalog *catalog, const struct profile *profile,
                       const struct tree_node *node, uint32_t parent)
{
    fprintf(stream, ",%" PRIu32 ",%" PRIu32 ",%d", parent, catalog_node(catalog, profile, node),
            (node->function == NO_INDEX ? 0 : NODE_PROFILED) |
                (node->uncounted ? NODE_UNCOUNTED : 0) | (node->pathless ? NODE_PATHLESS : 0));
}

static void write_nodes(FILE *stream, struct catalog *catalog, const struct profile *profile,
                        const struct tree *tree)
{
    fputs(",\n\"nodes\":[-1,-1,0", stream);
    for (const struct tree_node *node = tree->items + 1; node < tree->items + tree->count; node++)
        write_node(stream, catalog, profile, node, node->parent);
    fputc(']', stream);
}

static void write_contexts(FILE *stream, const struct chosen_calls *calls, const struct tree *tree)
{
    const struct profile *profile = calls->profile;
    uint64_t *bytes_once = bytes_of_selection(profile, calls->selected);
    const char *separator = "";
    fputs(",\n\"contexts\":[", stream);
    for (size_t index = 0; index < profile->contexts.count; index++) {
        const struct context *context = &profile->contexts.items[index];
        if (tree->context_nodes[index] == NO_INDEX || figures_are_empty(&context->figures))
            continue;
        fprintf(stream, "%s%" PRIu32 ",%" PRIu32 ",%" PRIu32 ",%" PRIu64 ",%" PRIu64, separator,
                context->thread, tree->context_nodes[index], context->site,
                tree->left_out_ns[index], bytes_once[index]);
        data_write_sums(stream, &context->figures);
        separator = ",";
    }
    fputc(']', stream);
    free(bytes_once);
}

/* Only the paths that used the processor, and of each context only its time. */
static void write_processor_tree(FILE *stream, struct catalog *catalog,
                                 const struct profile *profile)
{
    struct tree tree = tree_top_down(profile, NULL);
    uint32_t *kept = allocate(tree.count, sizeof *kept), kept_count = 1;
    fputs("{\"nodes\":[-1,-1,0", stream);
    for (size_t i = 1; i < tree.count; i++) {
        if (tree.items[i].total_ns) {
            kept[i] = kept_count++;
            write_node(stream, catalog, profile, &tree.items[i], kept[tree.items[i].parent]);
        }
    }
    const char *separator = "";
    fputs("],\"times\":[", stream);
    for (size_t i = 0; i < profile->contexts.count; i++) {
        const struct context *context = &profile->contexts.items[i];
        if (context->figures.self_ns) {
            fprintf(stream, "%s%" PRIu32 ",%" PRIu32 ",%" PRIu64, separator, context->thread,
                    kept[tree.context_nodes[i]], context->figures.self_ns);
            separator = ",";
        }
    }
    fputs("]}", stream);
    free(kept);
    tree_free(&tree);
}

void call_tree_write(FILE *stream, const struct contents *contents)
{
    const struct chosen_calls *calls = contents_tree(contents);
    const struct profile *profile = calls->profile;
    struct tree tree = tree_top_down(profile, calls->selected);
    write_sites(stream, contents->catalog, profile);
    write_nodes(stream, contents->catalog, profile, &tree);
    write_contexts(stream, calls, &tree);
    tree_free(&tree);
    fputs(",\n\"processorTree\":", stream);
    if (contents->charged.profile)
        write_processor_tree(stream, contents->catalog, contents->charged.profile);
    else
        fputs("null", stream);
}
