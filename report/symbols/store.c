#include "symbols/store.h"

#include "base/index_map.h"
#include "base/string_pool.h"

#include <string.h>

enum { CHUNK_BYTES = 1 << 16 };

struct deferred {
    void (*release)(void *);
    void *resource;
};

struct store {
    char *chunk;
    size_t chunk_left;
    struct string_pool texts;
    struct index_map questions;
    ARRAY(void **) answers;
    ARRAY(struct deferred) deferred;
};

struct store *store_new(void)
{
    return allocate(1, sizeof(struct store));
}

void store_free(struct store *store)
{
    for (size_t i = store->deferred.count; i-- > 0;)
        store->deferred.items[i].release(store->deferred.items[i].resource);
    ARRAY_FREE(store->deferred);
    ARRAY_FREE(store->answers);
    index_map_free(&store->questions);
    string_pool_free(&store->texts);
    free(store);
}

void *store_alloc(struct store *store, size_t bytes)
{
    bytes += -bytes % sizeof(uint64_t);
    if (!store->chunk || bytes > store->chunk_left) {
        store->chunk_left = bytes > CHUNK_BYTES ? bytes : CHUNK_BYTES;
        store->chunk = allocate(store->chunk_left, 1);
        store_defer(store, free, store->chunk);
    }
    store->chunk_left -= bytes;
    return store->chunk + store->chunk_left;
}

const char *store_intern(struct store *store, const char *text)
{
    return string_pool_intern(&store->texts, text);
}

const char *store_take(struct store *store, char *text)
{
    return string_pool_take(&store->texts, text);
}

const char *store_format(struct store *store, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    char *text = format_text_list(format, arguments);
    va_end(arguments);
    return store_take(store, text);
}

void store_defer(struct store *store, void (*release)(void *), void *resource)
{
    ARRAY_PUSH(store->deferred, (struct deferred){ release, resource });
}

void **store_answer(struct store *store, enum question question, const void *about, uint64_t detail)
{
    struct index_key key = { (uintptr_t)about, detail, question };
    uint32_t index = index_map_intern(&store->questions, key, store->answers.count);
    if (index == store->answers.count)
        ARRAY_PUSH(store->answers, store_alloc(store, sizeof(void *)));
    return store->answers.items[index];
}

struct address_list *store_sorted(struct store *store, struct address_list list,
                                  int (*compare)(const void *, const void *))
{
    if (list.items) {
        list.items = reallocate(list.items, list.count, list.item_bytes);
        store_defer(store, free, list.items);
        if (compare)
            qsort(list.items, list.count, list.item_bytes, compare);
    }
    return memcpy(store_alloc(store, sizeof list), &list, sizeof list);
}

int compare_addresses(const void *left, const void *right)
{
    uint64_t a = *(const uint64_t *)left, b = *(const uint64_t *)right;
    return (a > b) - (a < b);
}

size_t address_list_count_to(const struct address_list *list, uint64_t address)
{
    char *items = list->items;
    size_t low = 0, high = list->count;
    while (low < high) {
        size_t middle = low + (high - low) / 2;
        if (compare_addresses(items + middle * list->item_bytes, &address) <= 0)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

void *address_list_floor(const struct address_list *list, uint64_t address)
{
    size_t count = address_list_count_to(list, address);
    return count ? (char *)list->items + (count - 1) * list->item_bytes : NULL;
}
