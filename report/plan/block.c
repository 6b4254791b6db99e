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

void block_append(struct block *block, const void *code, size_t bytes)
{
    bytes_append(&block->code, code, bytes);
}

void block_append_word(struct block *block, uint32_t word)
{
    block_append(block, &word, sizeof word);
}

void block_append_field(struct block *block, uint32_t word, enum plan_relocation_kind kind,
                        uint64_t target)
{
    ARRAY_PUSH(block->relocations, (struct plan_relocation){ target, block->code.count, kind });
    block_append_word(block, word);
}

void block_set_origin(struct block *block, uint64_t address, uint32_t pushed_bytes)
{
    ARRAY_PUSH(block->origins, (struct block_origin){ address, block->code.count, pushed_bytes });
}

void block_truncate(struct block *block, size_t bytes)
{
    block->code.count = bytes;
    while (block->relocations.count &&
           block->relocations.items[block->relocations.count - 1].at >= bytes)
        block->relocations.count--;
    while (block->origins.count && block->origins.items[block->origins.count - 1].at >= bytes)
        block->origins.count--;
}

void block_free(struct block *block)
{
    ARRAY_FREE(block->code);
    ARRAY_FREE(block->relocations);
    ARRAY_FREE(block->origins);
}
