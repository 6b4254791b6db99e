#include "formats/csv_table.h"

#include "base/formula_guard.h"

#include <csv.h>
#include <string.h>

static void write_text(FILE *stream, const char *text)
{
    char *clean = text_clean(text);
    if (formula_guard_needed(clean)) {
        char *guarded = format_text("%c%s", FORMULA_GUARD, clean);
        free(clean);
        clean = guarded;
    }
    /* A spreadsheet may split at semicolons too. */
    if (strpbrk(clean, ",\";") || *clean == ' ')
        csv_fwrite(stream, clean, strlen(clean));
    else
        fputs(clean, stream);
    free(clean);
}

/* With no cells, the keys. */
static void write_row(FILE *stream, const struct table *table, const struct cell *cells)
{
    const char *separator = "";
    for (size_t i = 0; i < table->columns.count; i++) {
        const struct column *column = &table->columns.items[i];
        if (!column->key)
            continue;
        fputs(separator, stream);
        separator = ",";
        if (!cells)
            write_text(stream, column->key);
        else if (cells[i].kind == CELL_TEXT)
            write_text(stream, cells[i].text);
        else
            fputs(cell_for_programs(&cells[i], column->type).text, stream);
    }
    fputs("\r\n", stream);
}

void csv_table_write(FILE *stream, const struct table *table)
{
    write_row(stream, table, NULL);
    for (size_t row = 0; row < table_row_count(table) && !ferror(stream); row++)
        write_row(stream, table, table_cell(table, row, 0));
}
