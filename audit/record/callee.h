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
    uintptr_t patched_entry; /* the ELF address of a patched function; else 0 */
    uintptr_t moved; /* the first instructions of a patched function, which `target` runs; else 0 */
    const char *name;
    struct image *definer;
    struct image *importer;    /* NULL for a patched entry */
    struct function *function; /* set at the first call */
    struct trie_node *sites;
    uint32_t flags; /* enum rec_function_flag */
};

/* The file name of the object that makes the call, or "". */
const char *callee_caller_name(const struct callee *callee, const struct arch_call *call);
/* Whether the call came to a patched entry from inside its own object. */
static inline bool callee_is_called_internally(const struct callee *callee,
                                               uintptr_t return_address)
{
    return !callee->importer && image_near(callee->definer, return_address) == callee->definer;
}

/* Lists the function in the recording if it is not there yet. 0 if there is no room. */
rec_offset callee_record(struct callee *callee);
/* Counts a call that no context can. Safe from any thread at any moment. */
void callee_count_loose(struct callee *callee);

#endif
