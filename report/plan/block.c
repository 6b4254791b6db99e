#include "plan/block.h"

#include <string.h>

size_t bytes_append(struct bytes *bytes, const void *data, size_t count)
{
    size_t at = bytes->count;
    if (!count)
        return at;
    if (count > bytes->capacity - at) {
        bytes->capacity = 2 * at + count;
        bytes->items = reallocate(bytes->items, bytes->capacity, 1);
    }
    memcpy(bytes->items + at, data, count);
    bytes->count += count;
    return at;
}

size_t block_append(struct block *block, const struct moved_code *moved)
{
    size_t start = bytes_append(&block->code, moved->bytes, moved->size);
    for (size_t i = 0; i < moved->relocation_count; i++) {
        struct plan_relocation relocation = moved->relocations[i];
        relocation.at += start;
        ARRAY_PUSH(block->relocations, relocation);
    }
    for (size_t i = 0; i < moved->origin_count; i++) {
        struct moved_origin origin = moved->origins[i];
        origin.at += start;
        ARRAY_PUSH(block->origins, origin);
    }
    return start;
}

void block_free(struct block *block)
{
    ARRAY_FREE(block->code);
    ARRAY_FREE(block->relocations);
    ARRAY_FREE(block->origins);
}
