#include "base/index_map.h"

#include "base/memory.h"

#include <string.h>

/* Page faults are most of a large map's cost, so the half-empty table holds no keys. */
struct index_slot {
    uint32_t hash;
    uint32_t entry_plus_one; /* 0 in an empty slot */
};

struct index_entry {
    uint64_t a, b;
    uint32_t c, index;
};

static uint64_t mix(uint64_t state, uint64_t value)
{
    state = (state ^ value) * UINT64_C(0x9e3779b97f4a7c15);
    return state ^ state >> 32;
}

/* The seed is a randomised address, so no file can hold keys that are sure to collide. */
static uint32_t hash_of(struct index_key key)
{
    return (uint32_t)mix(mix(mix((uintptr_t)index_map_find, key.a), key.b), key.c);
}

static struct index_slot *find_slot(const struct index_map *map, struct index_key key,
                                    uint32_t hash)
{
    for (size_t at = hash;; at++) {
        struct index_slot *slot = &map->slots[at & (map->capacity - 1)];
        if (!slot->entry_plus_one)
            return slot;
        const struct index_entry *entry = &map->entries[slot->entry_plus_one - 1];
        if (slot->hash == hash && entry->a == key.a && entry->b == key.b && entry->c == key.c)
            return slot;
    }
}

void index_map_reserve(struct index_map *map, size_t count)
{
    struct index_map old = *map;
    while (count > map->capacity / 2)
        map->capacity = map->capacity ? 2 * map->capacity : 16;
    if (map->capacity == old.capacity)
        return;
    map->entries = reallocate(map->entries, map->capacity / 2, sizeof *map->entries);
    /* Not calloc: a fresh page that is read and then written takes two faults. */
    map->slots = reallocate(NULL, map->capacity, sizeof *map->slots);
    memset(map->slots, 0, map->capacity * sizeof *map->slots);
    for (size_t i = 0; i < old.capacity; i++) {
        if (!old.slots[i].entry_plus_one)
            continue;
        size_t at = old.slots[i].hash;
        while (map->slots[at & (map->capacity - 1)].entry_plus_one)
            at++;
        map->slots[at & (map->capacity - 1)] = old.slots[i];
    }
    free(old.slots);
}

uint32_t index_map_find(const struct index_map *map, struct index_key key)
{
    uint32_t found = map->count ? find_slot(map, key, hash_of(key))->entry_plus_one : 0;
    return found ? map->entries[found - 1].index : NO_INDEX;
}

uint32_t index_map_intern(struct index_map *map, struct index_key key, uint32_t new_index)
{
    if (map->count >= map->capacity / 2)
        index_map_reserve(map, map->count + 1);
    uint32_t hash = hash_of(key);
    struct index_slot *slot = find_slot(map, key, hash);
    if (!slot->entry_plus_one) {
        map->entries[map->count++] = (struct index_entry){ key.a, key.b, key.c, new_index };
        *slot = (struct index_slot){ hash, map->count };
    }
    return map->entries[slot->entry_plus_one - 1].index;
}

void index_map_free(struct index_map *map)
{
    free(map->slots);
    free(map->entries);
    *map = (struct index_map){ 0 };
}
