/* Code for a plan's block, with its references to the object. Empty when zeroed. */
#ifndef AUDITPROF_PLAN_BLOCK_H
#define AUDITPROF_PLAN_BLOCK_H

#include "base/memory.h"
#include "common/plan.h"

struct bytes {
    uint8_t *items;
    size_t count, capacity;
};

/* Returns the offset at which they went. */
size_t bytes_append(struct bytes *bytes, const void *data, size_t count);

/* As struct plan_origin, with a whole address. */
struct block_origin {
    uint64_t address;
    uint32_t at;
    uint32_t pushed_bytes;
};

struct block {
    struct bytes code;
    ARRAY(struct plan_relocation) relocations;
    ARRAY(struct block_origin) origins;
};

void block_append(struct block *block, const void *code, size_t bytes);
void block_append_word(struct block *block, uint32_t word);
void block_append_field(struct block *block, uint32_t word, enum plan_relocation_kind kind,
                        uint64_t target);

/* For the code that comes next. */
void block_set_origin(struct block *block, uint64_t address, uint32_t pushed_bytes);

/* Drops the code from `bytes` on, and all that describes it. */
void block_truncate(struct block *block, size_t bytes);
void block_free(struct block *block);

#endif
