/* Where a view's result goes: the chosen format, and the chosen file. */
#ifndef AUDITPROF_QUERY_SINK_H
#define AUDITPROF_QUERY_SINK_H

#include "base/output.h"
#include "formats/junit.h"
#include "query/names.h"

#include <jansson.h>

struct format {
    /* A format for tables serves every view. */
    void (*write_table)(FILE *stream, const struct table *table);
    /* It may prefer one of a document's other forms. */
    void (*write_json)(FILE *stream, const json_t *json);
    void (*write_tests)(FILE *stream, const struct test_suite *tests);
    /* Or it holds the whole profile. The sites are resolved, and `selected` has a flag for each. */
    void (*write_profile)(FILE *stream, const struct profile *profile, const bool *selected,
                          const struct query *query);
    bool of_single_calls; /* it writes the slow calls, and not the tree */
    bool has_no_remarks;  /* it cannot say that a count may be short, so a notice does */
    bool needs_file;      /* it is of no use on a terminal */
    bool for_programs;    /* no rows are left out unless --top says so */
};

/* One result, in each form that its view can give. Only the table is required. */
struct document {
    const struct table *table;
    const json_t *json;
    const struct test_suite *tests;
};

/* Zero it and set `query`, `names` and `standard_stream`. Its owner closes `output`. */
struct sink {
    const struct query *query;
    struct names *names;
    FILE *standard_stream;
    struct output output;
};

/* Opens the output at the first call. */
struct error *sink_stream(struct sink *sink, FILE **stream);

/* In the chosen format, or an error if that cannot hold a table. */
struct error *sink_write(struct sink *sink, const struct document *document);

/* Writes a table as it is, and frees it. */
struct error *sink_write_table(struct sink *sink, struct table *table);

/* The same after sink_arrange. */
struct error *sink_show_table(struct sink *sink, struct table *table, size_t usual_rows);

/* Applies --sort and --top, and says in a footnote how many rows that left out. */
struct error *sink_arrange(const struct query *query, struct table *table, size_t usual_rows);

/* The most rows to show, SIZE_MAX for all. With no --top, formats for people get `usual_rows`. */
size_t sink_row_limit(const struct query *query, size_t usual_rows);

#endif
