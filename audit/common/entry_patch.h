/* Makes room for a jump at a function's entry, and moves what was there. The planner and the module
   share this, and each has its own way to know what else leads into those bytes. Freestanding. */
#ifndef AUDITPROF_COMMON_ENTRY_PATCH_H
#define AUDITPROF_COMMON_ENTRY_PATCH_H

#include "isa.h"

/* The instructions that a jump replaces. */
struct window {
    uint64_t start, end;
    bool by_hop;          /* a short jump leads to a full one in the padding before the function */
    bool new_landing_pad; /* goes first, for one that was moved */
    bool enters_kernel; /* so a thread may be asleep in it, at an address that is not the function's
                         */
    uint8_t instruction_count;
    enum { ONLY_PADDING, MOVES_CODE, MOVES_CALL } cost;
};

struct entry_patch {
    struct window window;
    struct plan_function function; /* but for `name`, `patch` and `moved` */
    uint8_t replacement[PLAN_MAX_PATCH_BYTES];
    struct moved_code moved;
};

#define ENTRY_IS_REFERRED_TO "other code refers to its first bytes"
#define ENTRY_FORGES_RETURN "it begins with a call, which a shadow stack keeps from being moved"
#define ENTRY_IS_TOO_SHORT "it is shorter than a jump"
#define ENTRY_HAS_NO_END "its symbol does not say where it ends"
#define ENTRY_IS_UNDECODABLE "it holds bytes that are not instructions"
#define ENTRY_CANNOT_MOVE "its first instructions cannot be moved"
#define ENTRY_IS_LOOP "it loops back to its first instruction"

/* `code` runs from the entry to the end of all code, and the function takes `bytes` of it. For a
   hop, the caller knows that the bytes before are free. Returns NULL, or why there is no patch. */
const char *entry_patch_make(const struct isa *isa, const struct code_span *code, size_t bytes,
                             bool by_hop, struct entry_patch *patch);

#endif
