/* Branch hints and memory ordering. */
#ifndef AUDITPROF_BASE_COMPILER_H
#define AUDITPROF_BASE_COMPILER_H

#include "common/arithmetic.h"

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define likely(condition) __builtin_expect(!!(condition), 1)
#define unlikely(condition) __builtin_expect(!!(condition), 0)
#define ALWAYS_INLINE static inline __attribute__((always_inline))
#define NOINLINE __attribute__((noinline))
#define EXPORTED __attribute__((visibility("default")))
/* For shared variables, so that they are reached without the GOT. */
#define INTERNAL extern __attribute__((visibility("hidden")))

#define COUNT_OF(array) (sizeof(array) / sizeof *(array))
#define CONTAINER_OF(pointer, type, member) ((type *)((char *)(pointer)-offsetof(type, member)))

enum { CACHE_LINE_BYTES = 64 };

#define load_relaxed(place) __atomic_load_n(place, __ATOMIC_RELAXED)
#define load_acquire(place) __atomic_load_n(place, __ATOMIC_ACQUIRE)
#define store_relaxed(place, value) __atomic_store_n(place, value, __ATOMIC_RELAXED)
#define store_release(place, value) __atomic_store_n(place, value, __ATOMIC_RELEASE)
#define compare_and_swap(place, expected, value) \
    __atomic_compare_exchange_n(place, expected, value, false, __ATOMIC_ACQ_REL, __ATOMIC_ACQUIRE)
/* For a counter with one writer: no lock, yet a reader never sees half of it. A 32-bit machine
   needs a slow loop to store 64 bits at once, but mostly only the low word changes. */
#define store_as_owner(place, value)                                                  \
    do {                                                                              \
        __typeof__(*(place)) new_value = (value);                                     \
        if (sizeof new_value > sizeof(uintptr_t) &&                                   \
            likely((uint64_t)new_value >> 32 == (uint64_t) * (place) >> 32))          \
            store_relaxed((uint32_t __attribute__((may_alias)) *)(place), new_value); \
        else                                                                          \
            store_relaxed(place, new_value);                                          \
    } while (0)
#define add_as_owner(place, amount) store_as_owner(place, *(place) + (amount))
#define add_atomically(place, amount) __atomic_add_fetch(place, amount, __ATOMIC_RELAXED)
/* Orders memory accesses as a signal handler on the same thread sees them. */
#define signal_fence() __atomic_signal_fence(__ATOMIC_SEQ_CST)

/* Links a filled item at the head of a list that several threads add to. */
#define push_atomically(head, next_field, item)            \
    do {                                                   \
        __typeof__(*(head)) old_head = load_relaxed(head); \
        do                                                 \
            *(next_field) = old_head;                      \
        while (!compare_and_swap(head, &old_head, item));  \
    } while (0)

#endif
