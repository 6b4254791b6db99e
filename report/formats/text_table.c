#include "formats/text_table.h"

#include <string.h>
#include <sys/ioctl.h>
#include <unistd.h>

enum {
    DEFAULT_WIDTH = 120,
    NARROWEST_WIDTH = 20,
    GAP = 2,
    INDENT = 2,
    /* Expendable columns go before a text column gets less than this. */
    FAIR_TEXT_WIDTH = 38,
    LEAST_TEXT_WIDTH = 6,
    LEAST_INDENTED_WIDTH = 16,
};

#define BOLD "\033[1m"
#define FAINT "\033[2m"
#define PLAIN "\033[0m"

struct layout {
    size_t width; /* 0 if the column is left out */
    size_t full_width;
    size_t short_width;
};

struct text_style text_style_of(FILE *stream)
{
    const char *columns = getenv("COLUMNS"), *no_colour = getenv("NO_COLOR"),
               *term = getenv("TERM");
    struct text_style style = {
        .width = columns ? strtoul(columns, NULL, 10) : 0,
        .colour = isatty(fileno(stream)) && !(no_colour && *no_colour) &&
                  !(term && strcmp(term, "dumb") == 0),
    };
    struct winsize size;
    if (ioctl(fileno(stream), TIOCGWINSZ, &size) == 0 && size.ws_col)
        style.width = size.ws_col;
    if (style.width < NARROWEST_WIDTH)
        style.width = style.width ? NARROWEST_WIDTH : DEFAULT_WIDTH;
    return style;
}

static size_t clean_width(const char *text)
{
    char *clean = text_clean(text);
    size_t width = text_width(clean);
    free(clean);
    return width;
}

static void widen(size_t *width, size_t least)
{
    if (*width < least)
        *width = least;
}

static struct layout measure(const struct table *table, size_t index)
{
    const struct column *column = &table->columns.items[index];
    struct layout layout = { 0 };
    for (size_t row = 0; column->title && row < table_row_count(table); row++) {
        const struct cell *cell = table_cell(table, row, index);
        size_t indent = (size_t)cell->indent * INDENT;
        size_t width = cell->kind == CELL_TEXT ? indent + clean_width(cell->text)
                                               : strlen(cell_for_people(cell, column->type).text);
        widen(&layout.full_width, width);
        widen(&layout.short_width,
              cell->short_text ? indent + clean_width(cell->short_text) : width);
        /* Overloads differ only in their full names, so those of a fair length stay whole. */
        if (width <= FAIR_TEXT_WIDTH)
            widen(&layout.width, width);
    }
    if (layout.full_width) {
        widen(&layout.short_width, clean_width(column->title));
        widen(&layout.full_width, layout.short_width);
    }
    widen(&layout.width, layout.short_width);
    if (column->type == COLUMN_TEXT && layout.width > FAIR_TEXT_WIDTH)
        layout.width = FAIR_TEXT_WIDTH;
    return layout;
}

static size_t line_width(const struct layout *layouts, size_t count)
{
    size_t width = 0;
    for (size_t i = 0; i < count; i++)
        if (layouts[i].width)
            width += layouts[i].width + (width ? GAP : 0);
    return width;
}

/* Drops a column, or narrows a text that has a short form, or else the widest.
   Returns false if nothing can give way. */
static bool give_way(const struct table *table, struct layout *layouts)
{
    struct layout *dropped = NULL, *loose = NULL, *widest = NULL;
    unsigned most_expendable = 0;
    for (size_t i = 0; i < table->columns.count; i++) {
        const struct column *column = &table->columns.items[i];
        if (layouts[i].width && column->expendable > most_expendable) {
            most_expendable = column->expendable;
            dropped = &layouts[i];
        }
        if (layouts[i].width > layouts[i].short_width)
            loose = &layouts[i];
        if (column->type == COLUMN_TEXT &&
            layouts[i].width > (widest ? widest->width : LEAST_TEXT_WIDTH))
            widest = &layouts[i];
    }
    if (dropped)
        dropped->width = 0;
    else if (loose)
        loose->width--;
    else if (widest)
        widest->width--;
    return dropped || loose || widest;
}

/* Shares spare columns among the texts that would be cut. Returns what is left. */
static size_t share_out(struct layout *layouts, size_t count, size_t spare, bool to_full_width)
{
    for (size_t before = 0; spare && spare != before;) {
        before = spare;
        for (size_t i = 0; i < count && spare; i++) {
            size_t wanted = to_full_width ? layouts[i].full_width : layouts[i].short_width;
            if (layouts[i].width && layouts[i].width < wanted) {
                layouts[i].width++;
                spare--;
            }
        }
    }
    return spare;
}

static struct layout *lay_out(const struct table *table, size_t width)
{
    size_t count = table->columns.count;
    struct layout *layouts = allocate(count, sizeof *layouts);
    for (size_t i = 0; i < count; i++)
        layouts[i] = measure(table, i);
    while (line_width(layouts, count) > width)
        if (!give_way(table, layouts))
            return layouts;
    size_t spare = share_out(layouts, count, width - line_width(layouts, count), false);
    share_out(layouts, count, spare, true);
    return layouts;
}

/* Clean text to free, of at most `width` columns. */
static char *fit_text(const struct cell *cell, size_t width)
{
    size_t indent = (size_t)cell->indent * INDENT;
    if (indent + LEAST_INDENTED_WIDTH > width && indent + clean_width(cell->text) > width)
        indent = width > LEAST_INDENTED_WIDTH ? width - LEAST_INDENTED_WIDTH : 0;
    char *clean = text_clean(cell->text);
    if (cell->short_text && text_width(clean) > width - indent) {
        free(clean);
        clean = text_clean(cell->short_text);
    }
    char *shortened = text_shorten(clean, width - indent);
    char *fitted = format_text("%*s%s", (int)indent, "", shortened);
    free(shortened);
    free(clean);
    return fitted;
}

/* With no cells, the titles. */
static void write_row(FILE *stream, const struct table *table, const struct layout *layouts,
                      const struct cell *cells, bool colour)
{
    static const char *const tones[] = {
        [TONE_PLAIN] = "", [TONE_GOOD] = "\033[32m", [TONE_BAD] = "\033[31m", [TONE_FAINT] = FAINT
    };
    size_t spaces = 0; /* owed, so that no line ends with them */
    for (size_t i = 0; i < table->columns.count; i++) {
        const struct column *column = &table->columns.items[i];
        size_t width = layouts[i].width;
        if (!width)
            continue;
        struct cell cell = cells ? cells[i] : cell_text(column->title);
        char *text = cell.kind == CELL_TEXT
                         ? fit_text(&cell, width)
                         : format_text("%s", cell_for_people(&cell, column->type).text);
        size_t padding = width > text_width(text) ? width - text_width(text) : 0;
        size_t before = column->type == COLUMN_TEXT ? 0 : padding;
        const char *tone = !colour ? "" : cells ? tones[cell.tone] : BOLD;
        spaces += before;
        if (*text) {
            fprintf(stream, "%*s%s%s%s", (int)spaces, "", tone, text, *tone ? PLAIN : "");
            spaces = 0;
        }
        spaces += padding - before + GAP;
        free(text);
    }
    fputc('\n', stream);
}

void text_write_wrapped(FILE *stream, const char *text, size_t indent, size_t width)
{
    char *clean = text_clean(text), *rest = clean;
    size_t column = indent;
    bool starts_line = true;
    for (char *word; (word = strsep(&rest, " ")); starts_line = false) {
        char *fitted = text_shorten(word, width - indent);
        size_t word_width = text_width(fitted);
        if (!starts_line && column + 1 + word_width > width) {
            fprintf(stream, "\n%*s", (int)indent, "");
            column = indent;
        } else if (!starts_line) {
            fputc(' ', stream);
            column++;
        }
        fputs(fitted, stream);
        column += word_width;
        free(fitted);
    }
    free(clean);
}

static void write_paragraph(FILE *stream, const char *text, const char *tone,
                            struct text_style style)
{
    fputs(style.colour ? tone : "", stream);
    text_write_wrapped(stream, text, 0, style.width);
    fputs(style.colour && *tone ? PLAIN "\n" : "\n", stream);
}

void text_table_write(FILE *stream, const struct table *table, struct text_style style)
{
    for (size_t i = 0; i < table->headings.count; i++)
        write_paragraph(stream, table->headings.items[i], i ? "" : BOLD, style);
    if (table_row_count(table)) {
        struct layout *layouts = lay_out(table, style.width);
        if (table->headings.count)
            fputc('\n', stream);
        write_row(stream, table, layouts, NULL, style.colour);
        for (size_t row = 0; row < table_row_count(table) && !ferror(stream); row++)
            write_row(stream, table, layouts, table_cell(table, row, 0), style.colour);
        free(layouts);
    }
    if (table->footnotes.count && (table->headings.count || table_row_count(table)))
        fputc('\n', stream);
    ARRAY_EACH (footnote, table->footnotes)
        write_paragraph(stream, *footnote, FAINT, style);
}
