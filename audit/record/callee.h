/* One way of reaching one function: an object's import, or a patched entry. */
#ifndef AUDITPROF_RECORD_CALLEE_H
#define AUDITPROF_RECORD_CALLEE_H

#include "arch/arch.h"
#include "common/call_facts.h"
#include "record/fast.h"
#include "record/image.h"

/* Runs on entry, and returns the address to go on at. */
typedef uintptr_t callee_handler(struct callee *callee, struct arch_call *call);

/* Shared by all callees of one name in one object. */
struct function {
    struct trie_node node;
    struct store_link record;
    uint32_t calls; /* roughly, and only until there are plenty */
};

/* Which calls are timed. */
enum pace { PACE_AS_NEEDED, PACE_EVERY_CALL, PACE_SELDOM };

struct callee {
    /* The stubs know where these are, up to `target`. */
    callee_handler *handler;
    uintptr_t key; /* random; 0 until it is prepared */
    /* An untimed call whose third argument is below this needs no return stub: it is no call's
       parent, and cannot stall. Like `copies`, it is set before the first call is recorded. */
    uintptr_t leaf_below;
    bool copies; /* see call_facts_are_a_copy */
    bool counts_by_file;
    bool needs_handler; /* on every call, so the fast path takes none */
    uintptr_t target;

    uintptr_t patched_entry; /* the ELF address of a patched function; else 0 */
    uintptr_t moved; /* the first instructions of a patched function, which `target` runs; else 0 */
    const char *name;
    struct image *definer;
    struct image *importer; /* NULL for a patched entry */
    uint32_t flags;         /* enum rec_function_flag */

    /* Set before the first call is recorded. */
    enum pace pace;
    struct function *function;
    const struct call_facts *facts; /* NULL if there is nothing to count but calls */

    struct trie_node *sites, *sizes;
    uintptr_t errno_location;
};

_Static_assert(offsetof(struct callee, copies) == (size_t)CALLEE_COPIES &&
                   offsetof(struct callee, target) == (size_t)CALLEE_TARGET,
               "the stubs know these");

/* Whether it is no call's parent. Its large calls may still take a return stub. */
static inline bool callee_is_leaf(const struct callee *callee)
{
    return callee->leaf_below;
}

/* Whether no untimed call takes a return stub. A large copy is always timed. */
static inline bool callee_returns_unseen(const struct callee *callee)
{
    return callee->leaf_below == UINTPTR_MAX || callee->copies;
}

/* The file name of the object that makes the call, or "". */
const char *callee_caller_name(const struct callee *callee, const struct arch_call *call);
/* Whether the call came to a patched entry from inside its own object. */
static inline bool callee_is_called_internally(const struct callee *callee,
                                               uintptr_t return_address)
{
    return !callee->importer && image_near(callee->definer, return_address) == callee->definer;
}

/* Set before the first callee is prepared. */
INTERNAL bool callees_count_by_file;

/* Random, and the same at each call. */
uintptr_t callee_key(const struct callee *callee);
/* Once its definer and flags are settled. `is_straight` if its code has no call and no loop. */
void callee_prepare(struct callee *callee, bool is_straight);

/* Lists the function in the recording if it is not there yet. 0 if there is no room. */
rec_offset callee_record(struct callee *callee);
/* Counts a call that no context can. Safe from any thread at any moment. */
void callee_count_loose(struct callee *callee);

#endif
