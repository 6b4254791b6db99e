/* Patches a function's entry with no plan, in the running process. These are the engine's
   patch_entry and finish_patching. */
#ifndef AUDITPROF_PATCH_ENTRIES_H
#define AUDITPROF_PATCH_ENTRIES_H

#include "loader/binding.h"

const char *entries_patch(struct binding *entry, size_t bytes);
void entries_finish(void);

#endif
