/* A table as aligned text. */
#ifndef AUDITPROF_FORMATS_TEXT_TABLE_H
#define AUDITPROF_FORMATS_TEXT_TABLE_H

#include "formats/table.h"

struct text_style {
    size_t width; /* in columns */
    bool colour;
};

/* The terminal's width, or else COLUMNS, or else 120. Colour only on a terminal, and never with
   NO_COLOR. */
struct text_style text_style_of(FILE *stream);

/* Headings, a blank line if there were any, titles, one line a row, then footnotes. Columns with
   no value in any row are left out. */
void text_table_write(FILE *stream, const struct table *table, struct text_style style);

/* Writes clean text from column `indent`, breaking lines at spaces. It ends no line. */
void text_write_wrapped(FILE *stream, const char *text, size_t indent, size_t width);

#endif
