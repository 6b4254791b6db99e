/* Changes a loaded object's code, and finds memory within a branch's reach of it. Under the
   loader's lock. A security policy may refuse any step; the object is then left as it was. */
#ifndef AUDITPROF_PATCH_CODE_PATCH_H
#define AUDITPROF_PATCH_CODE_PATCH_H

#include "record/object.h"

#define CODE_PATCH_REFUSED "the system does not allow its code to be changed"
#define CODE_PATCH_NO_MEMORY "no memory could be had within a jump's reach of it"

/* Maps zeroed, writable pages of which every byte is within `reach` of all of [start, end).
   Returns NULL if there is no such place. */
void *code_patch_map_near(const struct object *object, uintptr_t start, uintptr_t end, size_t reach,
                          size_t bytes);
/* Turns such pages, once filled, into code. */
bool code_patch_seal(void *pages, size_t bytes);

/* Code in [start, end), within one segment, can be written between these two. It stays executable,
   because other threads may be running on the same pages. `object` is NULL for pages that were
   mapped here. The writer calls arch_sync_code. */
bool code_patch_begin(uintptr_t start, uintptr_t end);
void code_patch_end(const struct object *object, uintptr_t start, uintptr_t end);

#endif
