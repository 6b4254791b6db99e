/* The options that every report shares: what to read, which calls, and in what shape. */
#ifndef AUDITPROF_QUERY_QUERY_H
#define AUDITPROF_QUERY_QUERY_H

#include "base/error.h"
#include "base/memory.h"
#include "symbols/binary.h"

struct format;
struct view;

/* Lists of globs: each is NULL, or text to free. */
struct filters {
    char *include, *exclude, *from;
};

enum stack_weight { WEIGHT_USUAL, WEIGHT_CALLS, WEIGHT_BYTES };

struct query {
    char **inputs; /* ends with a NULL; in the launcher, the command's words */
    size_t input_count;
    uint64_t interval_ns; /* 0 if not given */
    uint32_t run_pid;     /* 0 if not given */

    const struct view *view;     /* NULL for the usual one */
    const struct format *format; /* NULL for text */
    /* The names of the options that chose those two. */
    const char *view_option, *format_option;
    const char *subject; /* the NAME that the view is about, or NULL */
    const char *syntax;  /* of assembly code, or NULL */
    bool opcodes;
    enum stack_weight weight;

    struct filters filters;
    const char *sort; /* or NULL */
    size_t top;       /* 0 if not given; SIZE_MAX for every row */
    unsigned keys;    /* --by, as enum row_key; 0 if not given */
    bool no_demangle;
    const char *sysroot; /* or NULL */
    ARRAY(const char *) debug_dirs, source_dirs;

    const char *output_path; /* or NULL */
    bool to_stderr;          /* with no output_path, stdout is not the report's to use */
    bool quiet;              /* no notices about the profile */
};

static inline bool filters_given(const struct filters *filters)
{
    return filters->include || filters->exclude || filters->from;
}

void filters_free(struct filters *filters);

/* Whether a view, a format, a file or an option on rows asks for a report. */
bool query_names_report(const struct query *query);

/* An error if the report is to be written over this file, which may be NULL. */
struct error *query_protect(const struct query *query, const char *path);

struct search_paths query_search_paths(const struct query *query);

void query_free(struct query *query);

#endif
