/* Private memory that is never freed, so that no stale pointer can harm the program. Lock-free
   and signal-safe. */
#ifndef AUDITPROF_BASE_HEAP_H
#define AUDITPROF_BASE_HEAP_H

#include "base/compiler.h"

/* Zeroed. Returns NULL when there is no memory. */
void *heap_allocate(size_t bytes);
/* The same, beside others of its size. A forked child that changes a few of one kind then copies
   few pages. */
void *heap_allocate_among_like(size_t bytes);

/* The same, on cache lines of its own. */
void *heap_allocate_lines(size_t bytes);
char *heap_copy_text(const char *text);
/* `texts` ends with NULL. */
char *heap_join(const char *const *texts);

/* Makes sure that this much can be had later without a system call. */
void heap_reserve(size_t bytes);

/* False once no more can be mapped and little is left. That is for what keeps counts exact. */
bool heap_has_room_for_details(void);

/* Roughly what is resident. */
size_t heap_used_bytes(void);
/* Adds memory of the module's that was mapped elsewhere to that figure, or takes it off. */
void heap_count_other(ptrdiff_t bytes);

/* Gives back most of its unused address space. Only in a process with one thread. */
void heap_unmap_spare(void);

#endif
