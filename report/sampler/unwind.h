/* From a sample's registers and its copy of the stack to the calls that were in progress. It
   follows the unwind tables, the module's for its return stubs among them, and frame pointers only
   in code that has no tables. */
#ifndef AUDITPROF_SAMPLER_UNWIND_H
#define AUDITPROF_SAMPLER_UNWIND_H

#include "sampler/space.h"

struct backtrace {
    /* The innermost first. A caller's address is its return address minus 1. */
    ARRAY(struct code) frames;
    bool is_complete;
};

/* Replaces what `backtrace` held. It gets at least one frame. */
void unwind(struct space *space, struct code_files *files, const struct event *sample,
            struct backtrace *backtrace);

#endif
