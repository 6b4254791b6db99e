/* Bounds and rounding. */
#ifndef AUDITPROF_COMMON_ARITHMETIC_H
#define AUDITPROF_COMMON_ARITHMETIC_H

#include <stdint.h>

#define MINIMUM(a, b) ((a) < (b) ? (a) : (b))
#define MAXIMUM(a, b) ((a) > (b) ? (a) : (b))

/* `alignment` is a power of two. */
static inline uintptr_t align_up(uintptr_t value, uintptr_t alignment)
{
    return (value + alignment - 1) & -alignment;
}

#endif
