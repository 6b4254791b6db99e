/* Walks the thread's own stack by the unwind tables, so that no frame pointers are needed. It stops
   at whatever it cannot follow, and reads nothing that it has not found readable. Signal-safe. */
#ifndef AUDITPROF_RECORD_WALK_H
#define AUDITPROF_RECORD_WALK_H

#include "arch/arch.h"
#include "common/eh_frame.h"
#include "record/image.h"

struct walk {
    uintptr_t pc; /* a return address */
    uintptr_t sp, fp;
    struct image *image; /* that holds `pc` */
    uintptr_t readable_start, readable_end;
};

/* From a frame of the module's that is still in progress, goes to the program's innermost. */
bool walk_leave_module(struct walk *walk);

/* How to leave the current frame. It holds for as long as the image does. */
const struct eh_rule *walk_rule(const struct walk *walk);

/* Goes to the caller, past any return stubs. Returns false at the end. */
bool walk_step(struct walk *walk, const struct eh_rule *rule);

ALWAYS_INLINE bool walk_begin(struct walk *walk)
{
#ifdef ARCH_DWARF_SP
    struct arch_frame frame = arch_read_frame();
    *walk = (struct walk){ .pc = frame.pc, .sp = frame.sp, .fp = frame.fp };
#else
    *walk = (struct walk){ 0 };
#endif
    return walk_leave_module(walk);
}

#endif
