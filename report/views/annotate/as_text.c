#include "formats/text_table.h"
#include "symbols/debug_info.h"
#include "symbols/source.h"
#include "views/annotate/annotation.h"
#include "views/row_cells.h"

#include <inttypes.h>
#include <string.h>

#define BOLD "\033[1m"
#define CYAN "\033[36m"
#define PLAIN "\033[0m"

enum { SHARE_WIDTH = 6, TIME_WIDTH = 9, MAX_SOURCE_COLUMNS = 200 };

struct page {
    const struct report *report;
    FILE *stream;
    const struct annotated_function *function;
    struct annotation_style style;
    bool colour;
    int calls_width; /* 0 if there are no figures */
    int address_width;
    int opcodes_width;
    bool source_missing;
};

static void set_colour(const struct page *page, const char *colour)
{
    if (page->colour)
        fputs(colour, page->stream);
}

static void write_name(const struct page *page, const char *mangled, bool shortened)
{
    char *name = names_spell(&page->report->names, mangled, shortened);
    text_write_clean(page->stream, name);
    free(name);
}

static void write_share(const struct page *page, const char *share)
{
    if (page->function->sampled_ns)
        fprintf(page->stream, "%*s ", SHARE_WIDTH, share);
}

static void write_cells(const struct page *page, const char *calls, const char *total,
                        const char *mean)
{
    if (!page->calls_width)
        return;
    fprintf(page->stream, "%*s ", page->calls_width, calls);
    if (page->function->made.flags & FIGURES_TIMED)
        fprintf(page->stream, "%*s %*s ", TIME_WIDTH, total, TIME_WIDTH, mean);
    fputc(' ', page->stream);
}

static struct figure mean_text(const struct figures *figures)
{
    struct cell cell = figures->timed_calls ? cell_real(figures_mean_ns(figures)) : cell_empty();
    cell.estimate = figures_are_estimates(figures->flags);
    return cell_for_people(&cell, COLUMN_NS);
}

static struct figure total_text(const struct figures *figures)
{
    struct cell cell = figures->flags & FIGURES_TIMED
                           ? row_total_cell(figures->flags, figures->total_ns)
                           : cell_empty();
    return cell_for_people(&cell, COLUMN_NS);
}

static void write_figures(const struct page *page, const struct figures *figures)
{
    write_cells(page, figure_count(figures->calls).text, total_text(figures).text,
                mean_text(figures).text);
}

static void write_sum(const struct page *page, const char *subject, const struct figures *figures)
{
    if (!figures->calls)
        return;
    fprintf(page->stream, "%s %s recorded call%s", subject, figure_count(figures->calls).text,
            text_plural(figures->calls));
    if (figures->flags & FIGURES_TIMED)
        fprintf(page->stream, ", taking %s", total_text(figures).text);
    fputs(".\n", page->stream);
}

static void write_heading(const struct page *page, const struct listing *listing)
{
    const struct annotated_function *function = page->function;
    set_colour(page, BOLD);
    write_name(page, listing->label, false);
    set_colour(page, PLAIN);
    fputs(" in ", page->stream);
    text_write_clean(page->stream, binary_path(function->binary));
    fputc('\n', page->stream);
    if (function->symbol.ifunc)
        fputs("This is an IFUNC resolver: calls go to the implementation that it picks.\n",
              page->stream);
    if (function->variant_of) {
        fputs("This is the variant of ", page->stream);
        write_name(page, function->variant_of, true);
        fputs(" that ran.\n", page->stream);
    }
    write_sum(page, "It received", &function->own);
    write_sum(page, "It made", &function->made);
    if (function->sampled_ns)
        fprintf(page->stream, "Samples found %s in its own instructions; shares are of that.\n",
                figure_duration((double)function->sampled_ns).text);
    fputc('\n', page->stream);
    write_share(page, "share");
    write_cells(page, "calls", "total", "mean");
    if (page->calls_width || function->sampled_ns)
        fputs("address\n", page->stream);
}

static void write_source_text(const struct page *page, const char *line)
{
    char *spaced = format_text("%s", line + strspn(line, " \t"));
    for (char *tab = spaced; (tab = strchr(tab, '\t'));)
        *tab = ' ';
    char *clean = text_clean(spaced);
    char *shown = text_shorten(clean, MAX_SOURCE_COLUMNS);
    fprintf(page->stream, "  %s", shown);
    free(shown);
    free(clean);
    free(spaced);
}

static void write_source(struct page *page, const struct location *location)
{
    write_share(page, "");
    write_cells(page, "", "", "");
    set_colour(page, CYAN);
    text_write_clean(page->stream, text_file_name(location->file));
    fprintf(page->stream, ":%u", location->line);
    if (location->inlined_at && location->function) {
        fputs(" (inlined ", page->stream);
        write_name(page, location->function, true);
        fputc(')', page->stream);
    }
    const char *line = source_line(page->function->binary, location->file, location->line);
    if (line)
        write_source_text(page, line);
    else
        page->source_missing = true;
    set_colour(page, PLAIN);
    fputc('\n', page->stream);
}

static void write_instruction(const struct page *page, const struct listing_row *row)
{
    fprintf(page->stream, "  %*" PRIx64 ":  ", page->address_width, row->address);
    if (page->style.opcodes)
        fprintf(page->stream, "%-*s  ", page->opcodes_width, listing_opcodes(row).text);
    fputs(row->text[page->style.syntax], page->stream);
    if (row->target_name) {
        fputs("  <", page->stream);
        write_name(page, row->target_name, true);
        fputc('>', page->stream);
    }
    if (row->kind == INSTRUCTION_UNKNOWN)
        fputs("  ; unknown instruction", page->stream);
}

/* Figures that are not simply those of the instruction's own target get a line each. */
static void write_row(const struct page *page, const struct listing_row *row,
                      const struct annotated_call *calls, size_t count)
{
    const struct function *callees = page->report->profile->functions.items;
    bool beside = count == 1 && !calls->onward && row->target_name;
    uint64_t ns = annotation_sampled_ns(page->function, row);
    set_colour(page, count || ns ? BOLD : "");
    write_share(
        page, ns ? figure_percent(100 * (double)ns / (double)page->function->sampled_ns).text : "");
    if (beside)
        write_figures(page, &calls->figures);
    else
        write_cells(page, "", "", "");
    write_instruction(page, row);
    for (size_t i = 0; !beside && i < count; i++) {
        fputc('\n', page->stream);
        write_share(page, "");
        write_figures(page, &calls[i].figures);
        fprintf(page->stream, "  %*s     -> ", page->address_width, "");
        text_write_clean(page->stream, callees[calls[i].function].short_name);
        fputs(calls[i].onward ? ", by a tail call" : "", page->stream);
    }
    set_colour(page, count || ns ? PLAIN : "");
    fputc('\n', page->stream);
}

static void measure(struct page *page, const struct listing *listing)
{
    int digits = (int)strlen(figure_count(page->function->made.calls).text);
    if (page->function->call_count)
        page->calls_width = digits > (int)strlen("calls") ? digits : (int)strlen("calls");
    page->address_width =
        snprintf(NULL, 0, "%" PRIx64, listing->rows[listing->row_count - 1].address);
    for (size_t i = 0; i < listing->row_count; i++)
        if ((int)listing->rows[i].size * 3 - 1 > page->opcodes_width)
            page->opcodes_width = (int)listing->rows[i].size * 3 - 1;
}

void annotation_write_text(const struct report *report, FILE *stream,
                           const struct annotated_function *function, struct annotation_style style)
{
    const struct listing *listing = listing_at(function->binary, function->symbol.address);
    struct page page = { .report = report,
                         .stream = stream,
                         .function = function,
                         .style = style,
                         .colour = text_style_of(stream).colour };
    measure(&page, listing);
    write_heading(&page, listing);
    const struct location *shown = NULL;
    size_t next = 0;
    for (size_t i = 0; i < listing->row_count; i++) {
        const struct listing_row *row = &listing->rows[i];
        const struct location *location = row->location;
        if (location->file && location->line &&
            (!shown || shown->file != location->file || shown->line != location->line))
            write_source(&page, shown = location);
        const struct annotated_call *calls;
        size_t count = annotation_calls_at(function, row, &next, &calls);
        write_row(&page, row, calls, count);
    }
    if (function->symbol.size > LISTING_MAX_BYTES)
        fprintf(stream, "\nOnly the first %d MiB are listed.\n", LISTING_MAX_BYTES >> 20);
    if (!shown && debug_info_is_unreadable(function->binary))
        fputs("\nNo source lines: the debug information cannot be read.\n", stream);
    else if (!shown)
        fputs("\nNo source lines: build with -g, or name the debug files with --debug-dir.\n",
              stream);
    else if (page.source_missing)
        fputs("\nSome source files were not found: name their folder with --source-dir.\n", stream);
}
