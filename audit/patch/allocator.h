/* glibc's realloc and memalign hand some requests to malloc and free, often by a jump that looks
   like the program's own call. Before 2.34, the first realloc also runs a hook that jumps back to
   realloc. One allocation would count as two. */
#ifndef AUDITPROF_PATCH_ALLOCATOR_H
#define AUDITPROF_PATCH_ALLOCATOR_H

#include "loader/binding.h"
#include "patch/entry_proof.h"

/* If the entry that was just patched is one of those, leads the allocator's own calls past it.
 */
void allocator_hide_own_calls(const struct binding *entry, const struct loaded_function *function);

#endif
