/* Shows that nothing leads into the bytes that a patch replaces, at a cost that follows the
   function's size and not its object's. Compiled code is entered only at its entry, so the other
   ways in are the function's own branches, those of its cold part and its jump tables. Assembly
   also shares code between neighbours. Under the loader's lock. */
#ifndef AUDITPROF_PATCH_ENTRY_PROOF_H
#define AUDITPROF_PATCH_ENTRY_PROOF_H

#include "common/eh_frame.h"
#include "common/entry_patch.h"
#include "record/object.h"

struct loaded_function {
    const struct object *object;
    const struct isa *isa;
    uintptr_t entry; /* without the Thumb bit */
    size_t bytes;
    uintptr_t code_start, code_end; /* of its segment */
};

/* Returns NULL, or why the patch is not safe. */
const char *entry_proof_obstacle(const struct loaded_function *function,
                                 const struct entry_patch *patch);

/* Whether there is padding for a hop before the entry. */
bool entry_proof_can_hop(const struct loaded_function *function);

/* Remembers what the patch hides from later proofs. */
void entry_proof_remember(const struct loaded_function *function, const struct entry_patch *patch);

/* The entry of the function whose patch has a jump at this address that the object's unwind tables
   get wrong; or 0. Signal-safe. */
uintptr_t entry_proof_stray_jump(const struct object *object, uintptr_t address);

/* As arch_find_branch, in the function's segment, but passes over what decoding shows to be part of
   another instruction. */
uintptr_t entry_proof_find_branch(const struct loaded_function *function, uintptr_t from,
                                  uintptr_t to, uintptr_t low, uintptr_t high);

#endif
