/* Typed cells under named columns: what a view hands to a format. Empty when zeroed. */
#ifndef AUDITPROF_FORMATS_TABLE_H
#define AUDITPROF_FORMATS_TABLE_H

#include "base/memory.h"
#include "base/string_pool.h"
#include "base/text.h"

enum column_type {
    COLUMN_TEXT,
    COLUMN_COUNT,
    COLUMN_NS,
    COLUMN_PERCENT,
    COLUMN_CHANGE, /* a percentage that people see with its sign */
    COLUMN_REAL,
    COLUMN_ID, /* an integer with no separators, such as a pid or a line */
    COLUMN_ADDRESS,
    COLUMN_BYTES,
};

struct column {
    const char *key;   /* for programs, such as "total_ns"; NULL to show it only to people */
    const char *title; /* for people; NULL to give it only to programs */
    enum column_type type;
    /* On a narrow terminal the columns with the highest number go first; 0 stays. */
    unsigned expendable;
};

enum cell_kind { CELL_EMPTY, CELL_TEXT, CELL_INTEGER, CELL_REAL };
enum cell_tone { TONE_PLAIN, TONE_GOOD, TONE_BAD, TONE_FAINT };

/* Programs get a real in a column of counts or ns rounded to an integer. */
struct cell {
    uint8_t kind; /* enum cell_kind */
    uint8_t tone; /* enum cell_tone */
    bool estimate;
    bool undercounted; /* a count that may be short; the table explains the mark */
    bool recursive;    /* a total that is counted in an outer call's; people see the word, not 0 */
    uint32_t indent;   /* levels, for people */
    union {
        const char *text; /* not yet safe to print; must outlive the table */
        uint64_t integer;
        double real;
    };
    const char *short_text; /* for people, where `text` is too long; or NULL */
};

struct table {
    ARRAY(struct column) columns;
    ARRAY(struct cell) cells;     /* row by row */
    ARRAY(const char *) headings; /* lines for people, above the table */
    ARRAY(const char *) footnotes;
    bool has_undercounted;
    struct string_pool strings;
    const struct profile *profile; /* what the cells were made from, or NULL */
};

static inline struct cell cell_empty(void)
{
    return (struct cell){ .kind = CELL_EMPTY };
}

/* Empty for NULL or "". */
static inline struct cell cell_text(const char *text)
{
    return (struct cell){ .kind = text && *text ? CELL_TEXT : CELL_EMPTY, .text = text };
}

static inline struct cell cell_name(const char *text, const char *short_text)
{
    struct cell cell = cell_text(text);
    cell.short_text = short_text;
    return cell;
}

static inline struct cell cell_integer(uint64_t integer)
{
    return (struct cell){ .kind = CELL_INTEGER, .integer = integer };
}

static inline struct cell cell_if(bool measured, uint64_t integer)
{
    return measured ? cell_integer(integer) : cell_empty();
}

/* Empty for 0. */
static inline struct cell cell_if_known(uint64_t integer)
{
    return cell_if(integer, integer);
}

static inline struct cell cell_real(double real)
{
    return (struct cell){ .kind = CELL_REAL, .real = real };
}

void table_add_columns(struct table *table, const struct column *columns, size_t count);

/* Appends a cell to the last row, or begins the next. */
void table_add(struct table *table, struct cell cell);

/* `cells` has one for each column. */
void table_add_row(struct table *table, const struct cell *cells);

/* Text that lives as long as the table. */
#define table_format(table, ...) string_pool_format(&(table)->strings, __VA_ARGS__)
#define TABLE_HEADING(table, ...) ARRAY_PUSH((table)->headings, table_format(table, __VA_ARGS__))
#define TABLE_FOOTNOTE(table, ...) ARRAY_PUSH((table)->footnotes, table_format(table, __VA_ARGS__))

size_t table_row_count(const struct table *table);
const struct cell *table_cell(const struct table *table, size_t row, size_t column);

bool table_column_is_empty(const struct table *table, size_t column);

/* By key or title, in any letter case, with or without "_ns"; SIZE_MAX if there is none. */
size_t table_find_column(const struct table *table, const char *name);

/* Stable. Text and IDs rise, figures fall, and empty cells come last. */
void table_sort(struct table *table, size_t column);

/* Keeps the first rows. */
void table_truncate(struct table *table, size_t row_count);

void table_note_left_out(struct table *table, size_t row_count);

/* A cell that is not text: "1.23 ms" for people, "1234567" for programs; "" if it is empty. */
struct figure cell_for_people(const struct cell *cell, enum column_type type);
struct figure cell_for_programs(const struct cell *cell, enum column_type type);

void table_free(struct table *table);

#endif
