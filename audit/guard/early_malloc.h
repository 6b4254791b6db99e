/* When an auditor hears of bindings, the loader calls the program's calloc once before libc is
   initialised. glibc's malloc then takes itself for a second copy of libc, and never uses brk or
   gives memory back. An allocator that starts a thread crashes. */
#ifndef AUDITPROF_GUARD_EARLY_MALLOC_H
#define AUDITPROF_GUARD_EARLY_MALLOC_H

#include <stdint.h>

/* Returns what the loader should use as calloc. */
uintptr_t early_malloc_guard_calloc(uintptr_t calloc);

/* Once libc is initialised. */
void early_malloc_end(void);

#endif
