/* Allocation that cannot fail: with no memory left, the program exits with status 2. */
#ifndef AUDITPROF_BASE_MEMORY_H
#define AUDITPROF_BASE_MEMORY_H

#include <stdarg.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <stdlib.h>

/* Zeroed. */
__attribute__((returns_nonnull)) void *allocate(size_t count, size_t item_bytes);
__attribute__((returns_nonnull)) void *reallocate(void *items, size_t count, size_t item_bytes);

/* Zeroed, and shared with the children that are forked later. */
__attribute__((returns_nonnull)) void *allocate_shared(size_t bytes);
void free_shared(void *memory, size_t bytes);

/* These return text to free. */
__attribute__((format(printf, 1, 2), returns_nonnull)) char *format_text(const char *format, ...);
__attribute__((format(printf, 1, 0), returns_nonnull)) char *format_text_list(const char *format,
                                                                              va_list arguments);

/* `*text` is NULL or text to free. */
__attribute__((format(printf, 2, 3))) void append_text(char **text, const char *format, ...);

#define LENGTH_OF(array) (sizeof(array) / sizeof((array)[0]))

/* A growing array, empty when zeroed. A push may move the items. */
#define ARRAY(type)              \
    struct {                     \
        __typeof__(type) *items; \
        size_t count, capacity;  \
    }

/* Appends a value, which may be a compound literal. */
#define ARRAY_PUSH(array, ...)                                                        \
    ((array).items = array_make_room((array).items, (array).count, &(array).capacity, \
                                     sizeof(__typeof__(*(array).items))),             \
     (array).items[(array).count] = (__VA_ARGS__), (void)(array).count++)

/* Declares `item`, a pointer to each item in turn. */
#define ARRAY_EACH(item, array)                              \
    for (__typeof__(*(array).items) *(item) = (array).items; \
         (item) && (item) < (array).items + (array).count; (item)++)

#define ARRAY_FREE(array) \
    (free((array).items), (array).items = NULL, (void)((array).count = (array).capacity = 0))

static inline void *array_make_room(void *items, size_t count, size_t *capacity, size_t item_bytes)
{
    if (items && count < *capacity)
        return items;
    *capacity = count ? 2 * count : 4;
    return reallocate(items, *capacity, item_bytes);
}

#endif
