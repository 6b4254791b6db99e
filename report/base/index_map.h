/* A hash map from three integers to an array index. Empty when zeroed. */
#ifndef AUDITPROF_BASE_INDEX_MAP_H
#define AUDITPROF_BASE_INDEX_MAP_H

#include <stddef.h>
#include <stdint.h>

#define NO_INDEX UINT32_MAX

struct index_key {
    uint64_t a, b;
    uint32_t c;
};

struct index_map {
    struct index_slot *slots;
    struct index_entry *entries;
    size_t count, capacity;
};

static inline uint64_t index_pair(uint32_t high, uint32_t low)
{
    return (uint64_t)high << 32 | low;
}

static inline struct index_key index_key_of(const void *pointer)
{
    return (struct index_key){ .a = (uintptr_t)pointer };
}

/* NO_INDEX if the key is absent. */
uint32_t index_map_find(const struct index_map *map, struct index_key key);

/* Returns the key's index, which becomes `new_index` if the key was absent. */
uint32_t index_map_intern(struct index_map *map, struct index_key key, uint32_t new_index);

/* Makes room for `count` keys in all. */
void index_map_reserve(struct index_map *map, size_t count);

/* Leaves the map empty. */
void index_map_free(struct index_map *map);

#endif
