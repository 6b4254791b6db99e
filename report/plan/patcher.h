/* Chooses a safe patch for each function, and gathers the moved code into a block. */
#ifndef AUDITPROF_PLAN_PATCHER_H
#define AUDITPROF_PLAN_PATCHER_H

#include "common/entry_patch.h"
#include "plan/block.h"
#include "plan/code_map.h"

struct patcher {
    const struct code_map *map; /* surveyed */
    struct block moved;
    uint64_t patched_end; /* patches must not overlap */
};

struct planned_patch {
    struct plan_function function; /* but for `name` and `patch`; `moved` is from patcher.moved */
    uint8_t original[PLAN_MAX_PATCH_BYTES];
    uint8_t replacement[PLAN_MAX_PATCH_BYTES];
};

/* Call it in order of address. Returns NULL, or why the function cannot be patched. */
const char *patcher_add(struct patcher *patcher, const struct routine *routine,
                        struct planned_patch *planned);

#endif
