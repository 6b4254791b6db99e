#include "formats/markdown.h"

#include <ctype.h>
#include <string.h>

enum { LONGEST_NAME = 100, DEEPEST_INDENT = 20 };

static bool is_letter(char byte)
{
    return (unsigned char)byte >= 0x80 || isalnum((unsigned char)byte);
}

/* Beside Markdown itself, the hosts act on @name, #1, !1, ~label, $x$, :emoji: and addresses. */
static bool is_inert(const char *word)
{
    if (strcasestr(word, "www.") || strchr(word, ':') != strrchr(word, ':'))
        return false;
    for (const char *at = word; *at; at++) {
        bool joins = at > word && is_letter(at[-1]) && is_letter(at[1]);
        if (!is_letter(*at) && !strchr(".,;+-()=\"'/?", *at) && !(*at == '_' && joins) &&
            !(strchr(":%", *at) && at > word && (joins || !at[1] || strchr(",;.)", at[1]))))
            return false;
    }
    return true;
}

/* Renderers disagree on backslashes, bars and backticks in a span of code, and some let HTML in it
   through, so text with those goes between tags. */
static void write_code(FILE *stream, const char *clean)
{
    if (!strpbrk(clean, "`|\\<")) {
        fprintf(stream, "`%s`", clean);
        return;
    }
    fputs("<code>", stream);
    for (const char *at = clean; *at; at++) {
        if (*at == '<' || *at == '>')
            fputs(*at == '<' ? "&lt;" : "&gt;", stream);
        else if (strchr("`|\\&*_[]~$@", *at) || strncmp(at, "://", 3) == 0 ||
                 (*at == '.' && at > clean && tolower((unsigned char)at[-1]) == 'w'))
            fprintf(stream, "&#%d;", *at);
        else
            fputc(*at, stream);
    }
    fputs("</code>", stream);
}

static void write_prose(FILE *stream, const char *text)
{
    char *clean = text_clean(text), *rest;
    const char *separator = "";
    for (char *word = strtok_r(clean, " ", &rest); word; word = strtok_r(NULL, " ", &rest)) {
        fputs(separator, stream);
        separator = " ";
        if (is_inert(word))
            fputs(word, stream);
        else
            write_code(stream, word);
    }
    free(clean);
}

static void write_name(FILE *stream, const struct cell *cell)
{
    char *clean = text_clean(strlen(cell->text) > LONGEST_NAME ? cell->short_text : cell->text);
    char *shortened = text_shorten(clean, LONGEST_NAME);
    write_code(stream, shortened);
    free(shortened);
    free(clean);
}

static void write_cell(FILE *stream, const struct cell *cell, enum column_type type)
{
    for (uint32_t level = 0; level < cell->indent && level < DEEPEST_INDENT; level++)
        fputs("&emsp;", stream);
    const char *emphasis = cell->tone == TONE_BAD && cell->kind != CELL_EMPTY ? "**" : "";
    fputs(emphasis, stream);
    if (cell->kind == CELL_TEXT && cell->short_text) {
        write_name(stream, cell);
    } else if (cell->kind == CELL_TEXT) {
        write_prose(stream, cell->text);
    } else {
        struct figure figure = cell_for_people(cell, type);
        fprintf(stream, "%s%s", figure.text[0] == '<' ? "\\" : "", figure.text);
    }
    fputs(emphasis, stream);
}

static void write_rows(FILE *stream, const struct table *table)
{
    const struct column *columns = table->columns.items;
    ARRAY(size_t) shown = { 0 };
    for (size_t column = 0; column < table->columns.count; column++)
        if (columns[column].title && !table_column_is_empty(table, column))
            ARRAY_PUSH(shown, column);

    ARRAY_EACH (column, shown)
        fprintf(stream, "| %s ", columns[*column].title);
    fputs("|\n", stream);
    ARRAY_EACH (column, shown)
        fputs(columns[*column].type == COLUMN_TEXT ? "| --- " : "| ---: ", stream);
    fputs("|\n", stream);
    for (size_t row = 0; row < table_row_count(table) && !ferror(stream); row++) {
        ARRAY_EACH (column, shown) {
            fputs("| ", stream);
            write_cell(stream, table_cell(table, row, *column), columns[*column].type);
            fputc(' ', stream);
        }
        fputs("|\n", stream);
    }
    fputc('\n', stream);
    ARRAY_FREE(shown);
}

static void write_line(FILE *stream, const char *before, const char *text, const char *after)
{
    fputs(before, stream);
    write_prose(stream, text);
    fputs(after, stream);
}

/* Ends with a blank line, so that another report can be appended. */
void markdown_write(FILE *stream, const struct table *table)
{
    for (size_t i = 0; i < table->headings.count; i++)
        write_line(stream, i ? "- " : "### ", table->headings.items[i],
                   i && i + 1 < table->headings.count ? "\n" : "\n\n");
    if (table_row_count(table))
        write_rows(stream, table);
    ARRAY_EACH (footnote, table->footnotes)
        write_line(stream, "", *footnote, "\n\n");
}
