#include "patch/added_code.h"

#include "base/heap.h"
#include "patch/code_patch.h"
#include "patch/writable.h"

enum { BLOCK_BYTES = 64 << 10 };

struct block {
    struct block *next;
    uintptr_t start;
    size_t used_bytes;
};

static struct block *blocks;

static bool is_in_reach(const struct block *block, const struct image *image, size_t reach)
{
    return MAXIMUM(image->end, block->start + BLOCK_BYTES) - MINIMUM(image->start, block->start) <=
           reach;
}

static struct block *block_at(uintptr_t address)
{
    struct block *block = load_acquire(&blocks);

    while (block && address - block->start >= load_acquire(&block->used_bytes))
        block = block->next;
    return block;
}

static struct block *block_with_room(const struct object *object, size_t reach, size_t bytes)
{
    const struct image *image = &object->image;
    struct block *block = blocks;

    while (block && (block->used_bytes + bytes > BLOCK_BYTES || !is_in_reach(block, image, reach)))
        block = block->next;
    if (block)
        return block;
    void *pages = code_patch_map_near(object, image->start, image->end, reach, BLOCK_BYTES);
    if (!pages || !(block = heap_allocate(sizeof *block)))
        return NULL;
    block->start = (uintptr_t)pages;
    push_atomically(&blocks, &block->next, block);
    return block;
}

struct added_code *added_code_allocate(const struct object *object, size_t reach, size_t code_bytes,
                                       struct added_code *previous)
{
    size_t bytes = align_up(sizeof *previous + code_bytes, _Alignof(struct added_code));
    struct block *block = previous ? block_at((uintptr_t)previous) : NULL;
    bool reuses = block && previous->bytes >= bytes && is_in_reach(block, &object->image, reach);

    if (!reuses)
        block = block_with_room(object, reach, bytes);
    if (!block || !writable_open(NULL, block->start, block->start + BLOCK_BYTES))
        return NULL;
    if (reuses)
        return previous;
    struct added_code *added = (void *)(block->start + block->used_bytes);
    added->bytes = bytes;
    store_release(&block->used_bytes, block->used_bytes + bytes);
    return added;
}

struct origin added_code_origin(uintptr_t address)
{
    const struct block *block = block_at(address);

    if (!block)
        return (struct origin){ 0 };
    const struct added_code *added = (const void *)block->start;
    while (address - (uintptr_t)added >= added->bytes)
        added = (const void *)((const char *)added + added->bytes);
    struct origin origin = { added->entry, 0 };
    uintptr_t moved = (uintptr_t)added->island + added->moved_at;
    for (unsigned i = 0; i < added->origin_count && moved + added->origins[i].at <= address; i++)
        origin = (struct origin){ added->entry + added->origins[i].from_entry,
                                  added->origins[i].pushed_bytes };
    return origin;
}
