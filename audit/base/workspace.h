/* Memory for one step at a time, kept for the next. Under the loader's lock. */
#ifndef AUDITPROF_BASE_WORKSPACE_H
#define AUDITPROF_BASE_WORKSPACE_H

#include "base/heap.h"

struct workspace {
    void *memory;
    size_t bytes;
};

/* The contents are undefined. Returns NULL when there is no memory. */
static inline void *workspace_take(struct workspace *workspace, size_t bytes)
{
    if (bytes > workspace->bytes) {
        bytes = MAXIMUM(bytes, 2 * workspace->bytes);
        workspace->memory = heap_allocate(bytes);
        workspace->bytes = workspace->memory ? bytes : 0;
    }
    return workspace->memory;
}

#endif
