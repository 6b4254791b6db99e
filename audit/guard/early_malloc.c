#include "guard/early_malloc.h"

#include "base/heap.h"

static void *(*program_calloc)(size_t count, size_t bytes);
static bool is_early = true;

/* The early block is for the loader's own bindings, so it is never freed. Later calls are tail
   calls, since leak checkers know the loader's blocks by their caller. */
static void *calloc_for_loader(size_t count, size_t bytes)
{
    if (!is_early)
        return program_calloc(count, bytes);
    early_malloc_end();
    return heap_allocate(count * bytes);
}

uintptr_t early_malloc_guard_calloc(uintptr_t calloc)
{
    program_calloc = (__typeof__(program_calloc))calloc;
    return (uintptr_t)calloc_for_loader;
}

void early_malloc_end(void)
{
    is_early = false;
}
