/* The cells that a table can make of a row. Each table of rows is a list of such columns. */
#ifndef AUDITPROF_VIEWS_ROW_CELLS_H
#define AUDITPROF_VIEWS_ROW_CELLS_H

#include "formats/table.h"
#include "profile/rows.h"
#include "profile/summary.h"

enum row_value {
    VALUE_SYMBOL,
    VALUE_MANGLED,
    VALUE_LIBRARY,
    VALUE_CALLER,
    VALUE_CALLER_LIBRARY,
    VALUE_FILE,
    VALUE_LINE,
    VALUE_ADDRESS,
    VALUE_PLACE,
    VALUE_ROUTE,
    VALUE_RUN,
    VALUE_PID,
    VALUE_TID,
    VALUE_THREAD_NAME,
    VALUE_THREADS,
    VALUE_PROGRAM,
    VALUE_REMARKS,
    VALUE_RUNS,
    VALUE_ESTIMATED,
    VALUE_INLINED,
    VALUE_UNDERCOUNTED,
    VALUE_UNFINISHED,
    VALUE_PATH,
    VALUE_CALLS,
    VALUE_BYTES,
    VALUE_ERRORS,
    VALUE_FAULTS,
    /* Times from here on. */
    VALUE_SELF_SHARE,
    VALUE_TOTAL_SHARE,
    VALUE_TOTAL,
    VALUE_SELF,
    VALUE_CPU,
    VALUE_WAIT,
    /* Of returned calls from here on. */
    VALUE_MEAN,
    VALUE_MIN,
    VALUE_P50,
    VALUE_P90,
    VALUE_P99,
    VALUE_MAX,
    VALUE_OWN, /* from here on, a layout's own values */
};

enum { ALWAYS = 0, BY_CODE = BY_FUNCTION | BY_LIBRARY };

struct row_column {
    unsigned shown_by; /* any of these keys */
    unsigned value;    /* enum row_value */
    struct column column;
};

/* What tells rows apart, beside the function and its library. */
#define ROW_THREAD_COLUMNS_FOR_PEOPLE                                         \
    { BY_RUN, VALUE_RUN, { NULL, "Run", COLUMN_ID, 0 } },                     \
        { BY_PROCESS, VALUE_PID, { NULL, "PID", COLUMN_ID, 0 } },             \
        { BY_THREAD, VALUE_TID, { NULL, "TID", COLUMN_ID, 0 } },              \
        { BY_THREAD, VALUE_THREAD_NAME, { NULL, "Thread", COLUMN_TEXT, 0 } }, \
    {                                                                         \
        BY_PROCESS, VALUE_PROGRAM,                                            \
        {                                                                     \
            NULL, "Program", COLUMN_TEXT, 0                                   \
        }                                                                     \
    }
#define ROW_CALLER_COLUMNS_FOR_PEOPLE                                \
    { BY_CALLER, VALUE_CALLER, { NULL, "Caller", COLUMN_TEXT, 0 } }, \
    {                                                                \
        BY_SITE, VALUE_PLACE,                                        \
        {                                                            \
            NULL, "Site", COLUMN_TEXT, 0                             \
        }                                                            \
    }
#define ROW_KEY_COLUMNS_FOR_PROGRAMS                                                     \
    { BY_FUNCTION, VALUE_MANGLED, { "mangled", NULL, COLUMN_TEXT, 0 } },                 \
        { BY_CALLER, VALUE_CALLER, { "caller", NULL, COLUMN_TEXT, 0 } },                 \
        { BY_CALLER, VALUE_CALLER_LIBRARY, { "caller_library", NULL, COLUMN_TEXT, 0 } }, \
        { BY_SITE, VALUE_FILE, { "file", NULL, COLUMN_TEXT, 0 } },                       \
        { BY_SITE, VALUE_LINE, { "line", NULL, COLUMN_ID, 0 } },                         \
        { BY_SITE, VALUE_ADDRESS, { "address", NULL, COLUMN_ADDRESS, 0 } },              \
        { BY_CALLER, VALUE_ROUTE, { "route", NULL, COLUMN_TEXT, 0 } },                   \
        { BY_RUN, VALUE_RUN, { "run", NULL, COLUMN_ID, 0 } },                            \
        { BY_PROCESS, VALUE_PID, { "pid", NULL, COLUMN_ID, 0 } },                        \
        { BY_THREAD, VALUE_TID, { "tid", NULL, COLUMN_ID, 0 } },                         \
        { BY_THREAD, VALUE_THREADS, { "threads", "Threads", COLUMN_COUNT, 4 } },         \
    {                                                                                    \
        BY_PROCESS, VALUE_PROGRAM,                                                       \
        {                                                                                \
            "program", NULL, COLUMN_TEXT, 0                                              \
        }                                                                                \
    }

/* One row, and all that its cells are made from. */
struct row_subject {
    struct table *table;
    const struct profile *profile;
    const struct summary *summary;
    const struct row *row;
    const struct function *function;
    const struct site_source *source;
    const struct process *process;
    const struct thread *thread;
    unsigned keys;
};

struct row_layout {
    const struct row_column *columns;
    size_t column_count;
    /* Makes the values from VALUE_OWN on. NULL if there are none. */
    struct cell (*own_cell)(const struct row_subject *subject, unsigned value, const void *data);
    const void *data;
};

/* Fills a table that has no columns with a row for each of `rows`, which `keys` grouped. The
   profile may be NULL if there are no rows. */
void row_cells_fill(struct table *table, const struct row_layout *layout,
                    const struct profile *profile, const struct rows *rows, unsigned keys);

/* The total time of some calls, marked if it is an estimate or belongs to an outer call. */
struct cell row_total_cell(uint32_t figures_flags, uint64_t total_ns);

/* With a mark if the count may be short. */
struct cell row_calls_cell(const struct row_subject *subject);

#endif
