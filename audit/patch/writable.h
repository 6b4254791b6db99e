/* Keeps code writable for a batch of patches, to save system calls. Under the loader's lock. */
#ifndef AUDITPROF_PATCH_WRITABLE_H
#define AUDITPROF_PATCH_WRITABLE_H

#include "record/object.h"

/* As code_patch_begin. The two ranges that were opened last are sure to be writable still. */
bool writable_open(const struct object *object, uintptr_t start, uintptr_t end);
void writable_close_all(void);

#endif
