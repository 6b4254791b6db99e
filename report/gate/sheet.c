#include "gate/sheet.h"

#include "base/formula_guard.h"
#include "gate/numeral.h"

#include <csv.h>
#include <ctype.h>
#include <iconv.h>
#include <stdio.h>
#include <string.h>

struct scan {
    struct sheet *sheet;
    const char *key_column;
    struct csv_parser parser;
    size_t line;
    struct sheet_row row;
    struct error *error;
};

/* Returns text to free. */
static char *column_name(const char *cell)
{
    char *name = format_text("%s", cell), *end = name;
    for (; *cell; cell++) {
        if (!strchr(" _-()\r\n", *cell))
            *end++ = (char)tolower((unsigned char)*cell);
        else if (end > name && end[-1] != '_')
            *end++ = '_';
    }
    end[end > name && end[-1] == '_' ? -1 : 0] = '\0';
    return name;
}

static bool names_column(const char *cell, const char *column)
{
    char *name = column_name(cell);
    bool same = *name && strcmp(name, column) == 0;
    free(name);
    return same;
}

static void take_cell(void *field, size_t bytes, void *context)
{
    struct scan *scan = context;
    if (scan->row.cell_count == SHEET_MAX_COLUMNS && !scan->error && scan->sheet->header.count)
        scan->error = error_new("line %zu has over %d cells", scan->line, SHEET_MAX_COLUMNS);
    if (scan->row.cell_count == SHEET_MAX_COLUMNS)
        return;

    const char *text = "";
    if (bytes) {
        char *end = (char *)field + bytes;
        text = numeral_skip_spaces(field);
        for (char *last = end - 1; last >= text && last + 3 >= end; last--)
            if (!*numeral_skip_spaces(last))
                *(end = last) = '\0';
        text += text[0] == FORMULA_GUARD && formula_guard_needed(text + 1);
    }
    ARRAY_PUSH(scan->sheet->cells, string_pool_intern(&scan->sheet->strings, text));
    scan->row.cell_count++;
}

static void try_as_header(struct scan *scan)
{
    struct sheet *sheet = scan->sheet;
    size_t named = 0;
    for (size_t i = 0; i < scan->row.cell_count; i++) {
        char *name = column_name(sheet_text(sheet, &scan->row, i));
        ARRAY_PUSH(sheet->header, string_pool_take(&sheet->strings, name));
        named += *sheet->header.items[i] != '\0';
    }
    if (named < 2 || sheet_column(sheet, scan->key_column) == SHEET_NO_COLUMN) {
        sheet->header.count = 0;
        return;
    }
    sheet->header_line = scan->row.line;
    for (size_t i = 0; i < sheet->header.count && !scan->error; i++)
        if (*sheet->header.items[i] && sheet_column(sheet, sheet->header.items[i]) != i)
            scan->error = error_new("line %zu has two columns named %s", sheet->header_line,
                                    sheet->header.items[i]);
    /* A title may hold any quotes, but one left open below it would swallow rows. */
    csv_set_opts(&scan->parser, CSV_APPEND_NULL | CSV_STRICT | CSV_STRICT_FINI);
}

/* Not blank, not a comment, and not the header again, as in files that were joined. */
static bool holds_data(struct scan *scan)
{
    struct sheet *sheet = scan->sheet;
    bool is_first = true;
    for (size_t i = 0; i < scan->row.cell_count; i++) {
        const char *text = sheet_text(sheet, &scan->row, i);
        if (!*text)
            continue;
        if (is_first && *text == '#')
            return false;
        if (i >= sheet->header.count || !names_column(text, sheet->header.items[i]))
            return true;
        is_first = false;
    }
    return false;
}

static struct error *check_headed(const struct sheet *sheet, const struct sheet_row *row)
{
    for (size_t i = 0; i < row->cell_count; i++) {
        const char *text = sheet_text(sheet, row, i);
        if (*text && (i >= sheet->header.count || !*sheet->header.items[i]))
            return error_new("line %zu: no column name stands above \"%.80s\"; put quotes around "
                             "a cell that holds the separator",
                             row->line, text);
    }
    return NULL;
}

static void take_row(int terminator, void *context)
{
    (void)terminator;
    struct scan *scan = context;
    struct sheet *sheet = scan->sheet;
    if (!sheet->header.count) {
        try_as_header(scan);
        sheet->cells.count = 0;
    } else if (scan->error || !holds_data(scan)) {
        sheet->cells.count = scan->row.first_cell;
    } else {
        scan->error = check_headed(sheet, &scan->row);
        ARRAY_PUSH(sheet->rows, scan->row);
    }
    scan->row = (struct sheet_row){ .first_cell = sheet->cells.count };
}

static int is_blank(unsigned char byte)
{
    return byte == ' ';
}

/* Feeds libcsv a line at a time, so that rows know their lines. */
static struct error *scan_text(struct sheet *sheet, const char *text, const char *key_column)
{
    struct scan scan = { .sheet = sheet, .key_column = key_column };
    csv_init(&scan.parser, CSV_APPEND_NULL);
    csv_set_delim(&scan.parser, sheet->separator);
    csv_set_space_func(&scan.parser, is_blank);
    csv_set_blk_size(&scan.parser, strlen(text) + 2);
    bool parsed = true;
    while (*text && parsed && !scan.error) {
        size_t length = strcspn(text, "\r\n");
        length += strncmp(text + length, "\r\n", 2) == 0 ? 2 : text[length] != '\0';
        scan.line++;
        if (!scan.row.line && !strchr("\r\n", text[strspn(text, " ")]))
            scan.row.line = scan.line;
        parsed = csv_parse(&scan.parser, text, length, take_cell, take_row, &scan) == length;
        text += length;
    }
    parsed = parsed && csv_fini(&scan.parser, take_cell, take_row, &scan) == 0;
    csv_free(&scan.parser);
    if (!parsed && !scan.error)
        return error_new("line %zu: a quote is stray or never closed", scan.row.line);
    return scan.error;
}

static struct error *decode_utf16(const char *bytes, size_t size, char *text, size_t *length)
{
    iconv_t converter = iconv_open("UTF-8", "UTF-16");
    if (converter == (iconv_t)-1)
        return error_from_errno("cannot read UTF-16");
    char *from = (char *)bytes, *to = text;
    size_t room = 2 * size, converted = iconv(converter, &from, &size, &to, &room);
    iconv_close(converter);
    *length = to - text;
    return converted == (size_t)-1 ? error_new("its UTF-16 is damaged; save it as UTF-8") : NULL;
}

/* `text` has room for twice the size, and is zeroed. */
static struct error *decode(const char *bytes, size_t size, char *text)
{
    size_t length = size;
    if (size >= 2 && (memcmp(bytes, "\xff\xfe", 2) == 0 || memcmp(bytes, "\xfe\xff", 2) == 0))
        TRY(decode_utf16(bytes, size, text, &length));
    else if (size)
        memcpy(text, bytes, size);
    if (strlen(text) != length)
        return error_new("it is not CSV text; in a spreadsheet, save it as \"CSV UTF-8\"");
    return NULL;
}

static struct error *find_table(struct sheet *sheet, const char *text, const char *key_column)
{
    while (strncmp(text, "\ufeff", 3) == 0)
        text += 3;
    if (!text[strspn(text, " \t\r\n")])
        return error_new("it is empty");
    for (const char *separator = ",;\t|"; *separator; separator++) {
        sheet->separator = *separator;
        TRY(scan_text(sheet, text, key_column));
        if (sheet->header.count)
            return NULL;
    }
    return error_new("no row names the columns: one must be \"%s\", with others beside it",
                     key_column);
}

struct error *sheet_parse(struct sheet *sheet, const char *bytes, size_t size,
                          const char *key_column)
{
    char *text = allocate(size + 1, 2);
    struct error *error = decode(bytes, size, text);
    if (!error)
        error = find_table(sheet, text, key_column);
    free(text);
    return error;
}

struct error *sheet_load(const char *path, char **bytes, size_t *size)
{
    *bytes = NULL;
    *size = 0;
    FILE *file = fopen(path, "rbe");
    if (!file)
        return error_from_errno("cannot open it");
    for (size_t room = 1 << 16; !feof(file) && !ferror(file) && *size <= SHEET_MAX_BYTES;) {
        *bytes = reallocate(*bytes, room + 1, 1);
        *size += fread(*bytes + *size, 1, room + 1 - *size, file);
        room *= 2;
    }
    struct error *error = ferror(file) ? error_from_errno("cannot read it") : NULL;
    fclose(file);
    if (!error && *size > SHEET_MAX_BYTES)
        return error_new("it is over the limit of %d MiB", SHEET_MAX_BYTES >> 20);
    return error;
}

size_t sheet_column(const struct sheet *sheet, const char *name)
{
    for (size_t i = 0; i < sheet->header.count; i++)
        if (strcmp(sheet->header.items[i], name) == 0)
            return i;
    return SHEET_NO_COLUMN;
}

const char *sheet_text(const struct sheet *sheet, const struct sheet_row *row, size_t column)
{
    return column < row->cell_count ? sheet->cells.items[row->first_cell + column] : "";
}

void sheet_free(struct sheet *sheet)
{
    ARRAY_FREE(sheet->header);
    ARRAY_FREE(sheet->rows);
    ARRAY_FREE(sheet->cells);
    string_pool_free(&sheet->strings);
}
