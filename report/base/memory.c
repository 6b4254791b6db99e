#include "base/memory.h"

#include <stdio.h>
#include <sys/mman.h>
#include <unistd.h>

enum { LARGE_BYTES = 4 << 20 };

static _Noreturn void out_of_memory(void)
{
    fputs("auditprof: out of memory\n", stderr);
    exit(2);
}

/* Page faults and TLB misses are most of the cost of a large table. */
static void *prefer_huge_pages(void *items, size_t bytes)
{
    if (bytes >= LARGE_BYTES) {
        size_t lead_bytes = (uintptr_t)items % sysconf(_SC_PAGESIZE);
        madvise((char *)items - lead_bytes, bytes + lead_bytes, MADV_HUGEPAGE);
    }
    return items;
}

void *allocate(size_t count, size_t item_bytes)
{
    void *items = calloc(count ? count : 1, item_bytes);
    if (!items)
        out_of_memory();
    return prefer_huge_pages(items, count * item_bytes);
}

void *reallocate(void *items, size_t count, size_t item_bytes)
{
    items = reallocarray(items, count ? count : 1, item_bytes);
    if (!items)
        out_of_memory();
    return prefer_huge_pages(items, count * item_bytes);
}

void *allocate_shared(size_t bytes)
{
    void *memory = mmap(NULL, bytes + 1, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    if (memory == MAP_FAILED)
        out_of_memory();
    return memory;
}

void free_shared(void *memory, size_t bytes)
{
    munmap(memory, bytes + 1);
}

char *format_text_list(const char *format, va_list arguments)
{
    char *text;
    if (vasprintf(&text, format, arguments) < 0)
        out_of_memory();
    return text;
}

char *format_text(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    char *text = format_text_list(format, arguments);
    va_end(arguments);
    return text;
}

void append_text(char **text, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    char *end = format_text_list(format, arguments);
    va_end(arguments);
    char *longer = format_text("%s%s", *text ? *text : "", end);
    free(end);
    free(*text);
    *text = longer;
}
