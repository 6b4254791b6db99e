/* Makes room for a jump at a function's entry, and moves what was there into the block. */
#ifndef AUDITPROF_PLAN_ENTRY_PATCH_H
#define AUDITPROF_PLAN_ENTRY_PATCH_H

#include "plan/code_map.h"

struct patcher {
    const struct code_map *map; /* surveyed */
    struct block moved;
    uint64_t patched_end; /* patches must not overlap */
};

struct entry_patch {
    struct plan_function function; /* but for `name` and `patch`; `moved` is from patcher.moved */
    uint8_t original[PLAN_MAX_PATCH_BYTES];
    uint8_t replacement[PLAN_MAX_PATCH_BYTES];
};

/* Call it in order of address. Returns NULL, or why the function cannot be patched. */
const char *entry_patch_make(struct patcher *patcher, const struct routine *routine,
                             struct entry_patch *patch);

#endif
