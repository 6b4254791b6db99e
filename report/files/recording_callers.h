/* The stacks that the module walked. */
#ifndef AUDITPROF_FILES_RECORDING_CALLERS_H
#define AUDITPROF_FILES_RECORDING_CALLERS_H

#include "files/recording_parser.h"

struct recorded_caller {
    rec_offset offset;
    struct rec_caller record;
};

struct recorded_callers {
    struct recorded_caller *items;
    size_t count, capacity;
};

/* Before the threads, so that their contexts are known to be wanted and are all there. */
struct recorded_callers parser_read_callers(struct parser *parser);

/* After the threads. Frees `callers`. */
void parser_add_callers(struct parser *parser, struct recorded_callers *callers);

#endif
