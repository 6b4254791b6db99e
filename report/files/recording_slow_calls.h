/* The slowest calls that a recording kept. */
#ifndef AUDITPROF_FILES_RECORDING_SLOW_CALLS_H
#define AUDITPROF_FILES_RECORDING_SLOW_CALLS_H

#include "files/recording_parser.h"

struct recorded_slow_calls {
    struct rec_slow_call *items;
    size_t count, capacity;
};

/* Before the threads, so that every call's context is among theirs. */
struct recorded_slow_calls parser_read_slow_calls(struct parser *parser);
/* After them. Frees `calls`. */
void parser_add_slow_calls(struct parser *parser, struct recorded_slow_calls *calls);

#endif
