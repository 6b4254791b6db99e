/* A CSV file as people and spreadsheets save it: with a byte order mark or in UTF-16; with commas,
   semicolons or tabs; with titles above the header; with blank rows and rows that begin with #. */
#ifndef AUDITPROF_GATE_SHEET_H
#define AUDITPROF_GATE_SHEET_H

#include "base/error.h"
#include "base/memory.h"
#include "base/string_pool.h"

enum { SHEET_MAX_BYTES = 64 << 20, SHEET_MAX_COLUMNS = 1 << 14 /* a spreadsheet's own limit */ };

#define SHEET_NO_COLUMN SIZE_MAX

struct sheet_row {
    size_t line;
    size_t first_cell, cell_count;
};

/* Empty when zeroed. */
struct sheet {
    /* In lower case, with underscores between words. "" heads a column that holds nothing. */
    ARRAY(const char *) header;
    size_t header_line;
    ARRAY(struct sheet_row) rows;
    ARRAY(const char *) cells;
    char separator;
    struct string_pool strings;
};

/* The header is the first row with the cell `key_column`. Free the sheet after an error too. */
struct error *sheet_parse(struct sheet *sheet, const char *bytes, size_t size,
                          const char *key_column);

/* Reads a file or a pipe of up to SHEET_MAX_BYTES. The caller frees `*bytes`, after an error too.
 */
struct error *sheet_load(const char *path, char **bytes, size_t *size);

/* SHEET_NO_COLUMN if there is none. */
size_t sheet_column(const struct sheet *sheet, const char *name);

/* Trimmed, and with the CSV writer's guard against formulas undone. "" for SHEET_NO_COLUMN. */
const char *sheet_text(const struct sheet *sheet, const struct sheet_row *row, size_t column);

void sheet_free(struct sheet *sheet);

#endif
