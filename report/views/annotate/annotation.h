/* The functions that --annotate lists, and the calls and samples that go beside their instructions.
 */
#ifndef AUDITPROF_VIEWS_ANNOTATE_ANNOTATION_H
#define AUDITPROF_VIEWS_ANNOTATE_ANNOTATION_H

#include "query/view.h"
#include "symbols/listing.h"

/* The calls of one function that one instruction led to. */
struct annotated_call {
    struct binary *binary;
    uint64_t address;
    uint32_t function;
    bool onward; /* the instruction called another function, which jumped to this one */
    struct figures figures;
};

struct annotated_function {
    struct binary *binary;
    struct function_symbol symbol;
    const char *variant_of;             /* the IFUNC that chose it, or NULL */
    const struct annotated_call *calls; /* those in its code, by address */
    size_t call_count;
    struct figures made;   /* their sum */
    struct figures own;    /* the calls of the function itself, if it was profiled */
    uint64_t sampled_ns;   /* in its own instructions */
    struct index_map hits; /* from an address to its item in `hit_ns` */
    ARRAY(uint64_t) hit_ns;
};

/* Empty when zeroed. */
struct annotation {
    ARRAY(struct annotated_call) calls;
    ARRAY(struct annotated_function) functions; /* the costliest first */
};

struct annotation_style {
    enum assembly_syntax syntax;
    bool opcodes;
};

/* Finds the functions that `name` matches or that it was inlined into. The profile is loaded. */
struct error *annotation_gather(struct report *report, const char *name,
                                struct annotation *annotation);
void annotation_free(struct annotation *annotation);

/* The calls at a row. `*next` starts at 0, and rows are asked about in order. */
size_t annotation_calls_at(const struct annotated_function *function, const struct listing_row *row,
                           size_t *next, const struct annotated_call **calls);

/* The time of the samples that hit a row. */
uint64_t annotation_sampled_ns(const struct annotated_function *function,
                               const struct listing_row *row);

void annotation_write_text(const struct report *report, FILE *stream,
                           const struct annotated_function *function,
                           struct annotation_style style);

/* Adds a row for each instruction, and the columns if the table has none. */
void annotation_add_rows(const struct report *report, struct table *table,
                         const struct annotated_function *function, struct annotation_style style);

#endif
