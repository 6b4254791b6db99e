/* An insert-only map that needs no lock and never moves an item, so that any thread or signal
   handler may use it. */
#ifndef AUDITPROF_BASE_TRIE_H
#define AUDITPROF_BASE_TRIE_H

#include "base/compiler.h"

enum { TRIE_BITS = 2 };

struct trie_node {
    struct trie_node *children[1 << TRIE_BITS];
    const void *owner; /* with `number`, the key */
    uint64_t number;
};

/* Returns the item with this key, whose first member is its node. A missing one is made of `bytes`
   zeroed bytes. Returns NULL when there is no memory. */
void *trie_intern(struct trie_node **root, const void *owner, uint64_t number, size_t bytes);
/* NULL if there is no such item. */
void *trie_find(struct trie_node *const *root, const void *owner, uint64_t number);

#endif
