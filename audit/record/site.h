/* The places that call each callee, shared by all threads. Signal-safe. */
#ifndef AUDITPROF_RECORD_SITE_H
#define AUDITPROF_RECORD_SITE_H

#include "record/callee.h"

/* The key is the image and the ELF address, or else the bare address. */
struct site {
    struct trie_node node;
    struct callee *callee;
    /* Itself, but for a tail call, whose address is only the return stub of the function that
       jumped. One site stands for all of those in paths and in the recording. */
    struct site *shown_as;
    struct trie_node *paths;
    uintptr_t timed_stub;
    struct store_link record;
    bool is_tail_call;
    bool is_unlisted; /* its calls are in no recording */
};

/* NULL when there is no memory. */
struct site *site_at(struct callee *callee, uintptr_t return_address, bool is_tail_call);
/* Lists the site in the recording if it is not there yet. NULL if it is unlisted, or with no room.
 */
struct rec_site *site_record(struct site *site);

static inline struct image *site_image(const struct site *site)
{
    return (struct image *)site->node.owner;
}

#endif
