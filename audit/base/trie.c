#include "base/trie.h"

#include "base/heap.h"

static uint64_t path_of(const void *owner, uint64_t number)
{
    return (number ^ ((uint64_t)(uintptr_t)owner << 16)) * 0x9e3779b97f4a7c15;
}

void *trie_find(struct trie_node *const *root, const void *owner, uint64_t number)
{
    struct trie_node *node = load_acquire(root);

    for (uint64_t path = path_of(owner, number);
         node && (node->number != number || node->owner != owner); path <<= TRIE_BITS)
        node = load_acquire(&node->children[path >> (64 - TRIE_BITS)]);
    return node;
}

void *trie_intern(struct trie_node **root, const void *owner, uint64_t number, size_t bytes)
{
    uint64_t path = path_of(owner, number);
    struct trie_node *fresh = NULL;

    for (struct trie_node **link = root;; path <<= TRIE_BITS) {
        struct trie_node *node = load_acquire(link);
        if (!node) {
            if (!fresh && !(fresh = heap_allocate_among_like(bytes)))
                return NULL;
            fresh->owner = owner;
            fresh->number = number;
            if (compare_and_swap(link, &node, fresh))
                return fresh;
        }
        if (node->number == number && node->owner == owner)
            return node;
        link = &node->children[path >> (64 - TRIE_BITS)];
    }
}
