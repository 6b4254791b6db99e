#include "base/heap.h"

#include "base/system.h"
#include "base/text.h"

/* A small heap gets no huge page, whose entries each fork would have to copy. */
enum {
    FIRST_BYTES = 512 << 10,
    CHUNK_BYTES = 256 << 10,
    LARGEST_CHUNK_BYTES = 2 << 20,
    HELD_BACK_SHARE = 8
};

struct chunk {
    uintptr_t next;
    uintptr_t end;
    size_t held_back_bytes;
    bool is_resident; /* all of it, used or not */
};

static char first_bytes[FIRST_BYTES];
static struct chunk first_chunk = { (uintptr_t)first_bytes, (uintptr_t)first_bytes + FIRST_BYTES,
                                    CHUNK_BYTES / HELD_BACK_SHARE, false };
static struct chunk *current = &first_chunk;

static size_t mapped_bytes = FIRST_BYTES;

static void *map(size_t bytes)
{
    void *start = system_map_zeros(bytes);

    if (start)
        add_atomically(&mapped_bytes, bytes);
    return start;
}

static void *take(struct chunk *chunk, size_t bytes, size_t alignment)
{
    uintptr_t next = load_relaxed(&chunk->next), start;

    do {
        start = align_up(next, alignment);
        if (start + bytes > chunk->end)
            return NULL;
    } while (!compare_and_swap(&chunk->next, &next, start + bytes));
    return (void *)start;
}

static size_t bytes_left(const struct chunk *chunk)
{
    return chunk->end - load_relaxed(&chunk->next);
}

static size_t untouched_bytes(const struct chunk *chunk)
{
    return chunk->is_resident ? 0 : bytes_left(chunk);
}

static bool replace_chunk(struct chunk *old, size_t bytes, bool is_huge)
{
    struct chunk *chunk = is_huge ? system_map_huge(bytes) : system_map_zeros(bytes);

    if (!chunk)
        return false;
    *chunk = (struct chunk){ (uintptr_t)(chunk + 1), (uintptr_t)chunk + bytes,
                             bytes / HELD_BACK_SHARE, is_huge };
    if (compare_and_swap(&current, &old, chunk))
        add_atomically(&mapped_bytes, bytes - untouched_bytes(old));
    else
        SYSTEM_CALL(SYS_munmap, chunk, bytes);
    return true;
}

/* Chunks grow with the heap, so that few of them come between the program's own mappings. */
static bool grow(struct chunk *old)
{
    size_t bytes = MINIMUM(align_up(load_relaxed(&mapped_bytes), CHUNK_BYTES), LARGEST_CHUNK_BYTES);

    return replace_chunk(old, SYSTEM_HUGE_PAGE_BYTES, true) || replace_chunk(old, bytes, false) ||
           replace_chunk(old, CHUNK_BYTES, false);
}

static void *allocate(size_t bytes, size_t alignment)
{
    for (;;) {
        struct chunk *chunk = load_acquire(&current);
        void *block = take(chunk, bytes, alignment);
        if (block)
            return block;
        if (bytes > CHUNK_BYTES / 4)
            return map(bytes);
        if (!grow(chunk))
            return NULL;
    }
}

void *heap_allocate(size_t bytes)
{
    return allocate(bytes, sizeof(uint64_t));
}

void *heap_allocate_among_like(size_t bytes)
{
    enum { RUN_BYTES = 4096, MOST_WORDS = 12 };
    static uintptr_t runs[MOST_WORDS + 1]; /* by size: where the next one goes */
    size_t words = align_up(bytes, sizeof(uint64_t)) / sizeof(uint64_t);

    if (words > MOST_WORDS)
        return heap_allocate(bytes);
    for (uintptr_t next = load_relaxed(&runs[words]);;) {
        uintptr_t start =
            -next % RUN_BYTES >= bytes ? next : (uintptr_t)allocate(RUN_BYTES, RUN_BYTES);
        if (!start)
            return heap_allocate(bytes);
        if (compare_and_swap(&runs[words], &next, start + words * sizeof(uint64_t)))
            return (void *)start;
    }
}

void *heap_allocate_lines(size_t bytes)
{
    return allocate(align_up(bytes, CACHE_LINE_BYTES), CACHE_LINE_BYTES);
}

/* What stays is enough for any allocation that a signal handler has interrupted. */
void heap_unmap_spare(void)
{
    struct chunk *chunk = load_acquire(&current);
    uintptr_t end = chunk->end, kept_end = align_up(chunk->next + CHUNK_BYTES, CHUNK_BYTES / 4);

    if (chunk == &first_chunk || kept_end >= end ||
        SYSTEM_CALL(SYS_munmap, kept_end, end - kept_end))
        return;
    chunk->end = kept_end;
    chunk->held_back_bytes = CHUNK_BYTES / HELD_BACK_SHARE;
    add_atomically(&mapped_bytes, kept_end - end);
}

char *heap_copy_text(const char *text)
{
    return heap_join((const char *const[]){ text, NULL });
}

char *heap_join(const char *const *texts)
{
    struct text_builder builder = { .capacity = 1 };

    for (const char *const *text = texts; *text; text++)
        builder.capacity += text_length(*text);
    builder.start = heap_allocate(builder.capacity);
    if (builder.start)
        text_add_all(&builder, texts);
    return builder.start;
}

void heap_reserve(size_t bytes)
{
    struct chunk *chunk = load_acquire(&current);

    if (bytes_left(chunk) < bytes)
        replace_chunk(chunk, bytes + CHUNK_BYTES, false);
}

bool heap_has_room_for_details(void)
{
    struct chunk *chunk = load_acquire(&current);

    return bytes_left(chunk) > chunk->held_back_bytes || grow(chunk);
}

void heap_count_other(ptrdiff_t bytes)
{
    add_atomically(&mapped_bytes, (size_t)bytes);
}

size_t heap_used_bytes(void)
{
    return load_relaxed(&mapped_bytes) - untouched_bytes(load_acquire(&current));
}
