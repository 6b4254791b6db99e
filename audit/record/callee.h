/* One way of reaching one function: an object's import, or a patched entry. */
#ifndef AUDITPROF_RECORD_CALLEE_H
#define AUDITPROF_RECORD_CALLEE_H

#include "arch/arch.h"
#include "record/image.h"

/* Runs on entry, and returns the address to go on at. */
typedef uintptr_t callee_handler(struct callee *callee, struct arch_call *call);

/* Shared by all callees of one name in one object. */
struct function {
    struct trie_node node;
    struct store_link record;
    uint32_t samples; /* roughly, and only until there are plenty */
};

struct callee {
    callee_handler *handler; /* first, for the thunk */
    uintptr_t target;
    uintptr_t patched_entry; /* its ELF address, since `target` is then the moved code; else 0 */
    const char *name;
    struct image *definer;
    struct image *importer;    /* NULL for a patched entry */
    struct function *function; /* set at the first call */
    struct trie_node *sites;
    uint32_t flags; /* enum rec_function_flag */
};

/* Lists the function in the recording if it is not there yet. 0 if there is no room. */
rec_offset callee_record(struct callee *callee);
/* Counts a call that no context can. Safe from any thread at any moment. */
void callee_count_loose(struct callee *callee);

#endif
