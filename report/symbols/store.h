/* Memory that is freed all at once, and the answers already worked out in it. */
#ifndef AUDITPROF_SYMBOLS_STORE_H
#define AUDITPROF_SYMBOLS_STORE_H

#include "base/memory.h"

struct store;

struct store *store_new(void);
void store_free(struct store *store);

/* Zeroed. */
__attribute__((returns_nonnull)) void *store_alloc(struct store *store, size_t bytes);

/* Equal texts get one address, so that a question can be about a text. */
const char *store_intern(struct store *store, const char *text);
/* The same for text to free, or NULL. */
const char *store_take(struct store *store, char *text);
__attribute__((format(printf, 2, 3))) const char *store_format(struct store *store,
                                                               const char *format, ...);

/* Calls release(resource) when the store is freed, the latest first. */
void store_defer(struct store *store, void (*release)(void *), void *resource);

enum question {
    QUESTION_BINARY,
    QUESTION_NOTICE,
    QUESTION_FILES_WITH_BUILD_ID,
    QUESTION_FUNCTIONS,
    QUESTION_FUNCTIONS_BY_NAME,
    QUESTION_VARIABLES,
    QUESTION_IMPORTS,
    QUESTION_POINTER_TO_IMPORT,
    QUESTION_IMPORT_JUMPS,
    QUESTION_MAPPING_SYMBOLS,
    QUESTION_BRANCHES,
    QUESTION_UNITS,
    QUESTION_CHILDREN,
    QUESTION_QUALIFIED_NAME,
    QUESTION_SOURCE_PATH,
    QUESTION_SOURCE_TEXT,
    QUESTION_LISTING,
    QUESTION_DISASSEMBLER,
};

/* Where an answer is kept: NULL until the caller sets it. The slot never moves. */
void **store_answer(struct store *store, enum question question, const void *about,
                    uint64_t detail);

/* Items whose first member is a uint64_t address, in rising order. */
struct address_list {
    void *items;
    size_t count;
    size_t item_bytes;
};

/* Sorts an ARRAY, unless `compare` is NULL, and hands its items to the store. */
#define STORE_SORTED(store, array, compare)                                                     \
    store_sorted(store,                                                                         \
                 (struct address_list){ (array).items, (array).count, sizeof(*(array).items) }, \
                 compare)
struct address_list *store_sorted(struct store *store, struct address_list list,
                                  int (*compare)(const void *, const void *));

int compare_addresses(const void *left, const void *right);

/* How many items are at or below `address`. */
size_t address_list_count_to(const struct address_list *list, uint64_t address);

/* The last item at or below `address`, or NULL. */
void *address_list_floor(const struct address_list *list, uint64_t address);

#endif
