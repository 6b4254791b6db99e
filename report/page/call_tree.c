#include "page/call_tree.h"

#include "formats/json_value.h"
#include "page/data.h"
#include "profile/tree.h"

#include <inttypes.h>

/* As in script/scope_profile.js. */
enum node_kind { KIND_CALLER, KIND_PROFILED, KIND_UNCOUNTED };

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
        fprintf(stream, "%s{\"caller\":%" PRIu32 ",\"callee\":%" PRIu32 ",\"route\":\"%s\"",
                site == profile->sites.items ? "" : ",", catalog_caller(catalog, &site->source),
                catalog_function(catalog, profile, site->function), routes[site->source.route]);
        data_write(stream, ",\"place\":", place_json(&site->source));
        fputc('}', stream);
    }
    fputc(']', stream);
}

static void write_nodes(FILE *stream, struct catalog *catalog, const struct profile *profile,
                        const struct tree *tree)
{
    fputs(",\n\"nodes\":[-1,-1,0", stream);
    for (const struct tree_node *node = tree->items + 1; node < tree->items + tree->count; node++) {
        bool profiled = node->function != NO_INDEX;
        fprintf(stream, ",%" PRIu32 ",%" PRIu32 ",%d", node->parent,
                profiled ? catalog_function(catalog, profile, node->function)
                         : catalog_caller(catalog, &profile->sites.items[node->site].source),
                profiled          ? KIND_PROFILED
                : node->uncounted ? KIND_UNCOUNTED
                                  : KIND_CALLER);
    }
    fputc(']', stream);
}

static void write_contexts(FILE *stream, const struct profile *profile, const struct tree *tree)
{
    const char *separator = "";
    fputs(",\n\"contexts\":[", stream);
    for (size_t index = 0; index < profile->contexts.count; index++) {
        const struct context *context = &profile->contexts.items[index];
        if (tree->context_nodes[index] == NO_INDEX || figures_are_empty(&context->figures))
            continue;
        fprintf(stream, "%s%" PRIu32 ",%" PRIu32 ",%" PRIu32 ",%" PRIu64, separator,
                context->thread, tree->context_nodes[index], context->site,
                tree->left_out_ns[index]);
        data_write_sums(stream, &context->figures);
        separator = ",";
    }
    fputc(']', stream);
}

void call_tree_write(FILE *stream, const struct contents *contents)
{
    const struct profile *profile = contents->counted.profile;
    struct tree tree = tree_top_down(profile, contents->counted.selected);
    write_sites(stream, contents->catalog, profile);
    write_nodes(stream, contents->catalog, profile, &tree);
    write_contexts(stream, profile, &tree);
    tree_free(&tree);
}
