#include "page/page.h"

#include "formats/json_value.h"
#include "page/data.h"
#include "profile/summary.h"
#include "profile/tree.h"

#include <inttypes.h>

#include "page_text.inc"

static void write_frames(FILE *stream, const struct frames *frames)
{
    fputs(",\n\"frames\":[", stream);
    ARRAY_EACH (frame, *frames) {
        data_write(stream, frame == frames->items ? "" : ",",
                   json_pack("{sosososo}", "name", json_text(frame->name), "short",
                             json_text(frame->short_name), "mangled",
                             json_text(frame->mangled == frame->name ? "" : frame->mangled),
                             "library", json_text(frame->library)));
    }
    fputc(']', stream);
}

static json_t *place_json(const struct site_source *source)
{
    char *place = source->line      ? format_text("%s:%" PRIu32, source->file, source->line)
                  : source->address ? format_text("at 0x%" PRIx64, source->address)
                                    : NULL;
    json_t *text = json_text(place ? place : "");
    free(place);
    return text;
}

static void write_sites(FILE *stream, const struct page *page)
{
    static const char *const routes[] = {
        [ROUTE_DIRECT] = "", [ROUTE_INDIRECT] = "indirect", [ROUTE_TAIL_CALL] = "tail call"
    };
    fputs(",\n\"sites\":[", stream);
    for (size_t index = 0; index < page->profile->sites.count; index++) {
        const struct site *site = &page->profile->sites.items[index];
        fprintf(stream, "%s{\"caller\":%" PRIu32 ",\"callee\":%" PRIu32 ",\"route\":\"%s\"",
                index ? "," : "", page->frames->site_callers[index], site->function,
                routes[site->source.route]);
        data_write(stream, ",\"place\":", place_json(&site->source));
        fputc('}', stream);
    }
    fputc(']', stream);
}

/* The tree's shape, and apart from it each context's figures: the script sums those of the threads
   that the filter chooses. */
static void write_tree(FILE *stream, const struct page *page)
{
    const struct profile *profile = page->profile;
    struct tree tree = tree_top_down(profile, page->selected);
    fputs(",\n\"nodes\":[-1,-1,0", stream);
    for (const struct tree_node *node = tree.items + 1; node < tree.items + tree.count; node++) {
        bool profiled = node->function != NO_INDEX;
        fprintf(stream, ",%" PRIu32 ",%" PRIu32 ",%d", node->parent,
                profiled ? node->function : page->frames->site_callers[node->site], profiled);
    }
    fputs("],\n\"contexts\":[", stream);
    const char *separator = "";
    for (size_t index = 0; index < profile->contexts.count; index++) {
        const struct context *context = &profile->contexts.items[index];
        const struct figures *figures = &context->figures;
        if (tree.context_nodes[index] == NO_INDEX || figures_are_empty(figures))
            continue;
        fprintf(stream,
                "%s%" PRIu32 ",%" PRIu32 ",%" PRIu32 ",%" PRIu64 ",%" PRIu64 ",%" PRIu64
                ",%" PRIu32,
                separator, context->thread, tree.context_nodes[index], context->site,
                figures->calls, figures->total_ns, figures->self_ns, data_flags(figures));
        separator = ",";
    }
    fputc(']', stream);
    tree_free(&tree);
}

void page_write(FILE *stream, const struct page *page)
{
    struct summary summary = summary_of(page->profile, NO_INDEX);
    fwrite(page_before_data, 1, sizeof page_before_data, stream);
    data_write(stream, "{\"generator\":", json_string("auditprof " AUDITPROF_VERSION));
    data_write(stream, ",\"program\":", json_text(text_file_name(summary.program)));
    data_write(stream, ",\"timed\":", json_boolean(summary.figures_flags & FIGURES_TIMED));
    data_write(stream, ",\"wallNs\":", json_integer(summary.wall_ns));
    data_write(stream, ",\n\"facts\":", data_facts(page->profile));
    data_write(stream, ",\n\"notices\":", page->notices);
    data_write(stream, ",\n\"unseen\":", data_unseen(page->profile));
    write_frames(stream, page->frames);
    write_sites(stream, page);
    fputs(",\n\"scopes\":", stream);
    data_write_scopes(stream, page);
    write_tree(stream, page);
    data_write(stream, ",\n\"listings\":", page->listings);
    data_write(stream, ",\n\"files\":", page->files);
    data_write(stream,
               ",\n\"comparison\":", page->verdict ? data_comparison(page->verdict) : json_null());
    fputc('}', stream);
    fwrite(page_after_data, 1, sizeof page_after_data, stream);
}
