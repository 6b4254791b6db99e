/* Code for a plan's block, with its references to the object. Empty when zeroed. */
#ifndef AUDITPROF_PLAN_BLOCK_H
#define AUDITPROF_PLAN_BLOCK_H

#include "base/memory.h"
#include "common/moved_code.h"

struct bytes {
    uint8_t *items;
    size_t count, capacity;
};

/* Returns the offset at which they went. */
size_t bytes_append(struct bytes *bytes, const void *data, size_t count);

struct block {
    struct bytes code;
    ARRAY(struct plan_relocation) relocations;
    ARRAY(struct moved_origin) origins;
};

/* Returns the offset at which the code went. */
size_t block_append(struct block *block, const struct moved_code *moved);
void block_free(struct block *block);

#endif
