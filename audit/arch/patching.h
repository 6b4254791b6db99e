/* What an architecture provides for patching entries, beside its struct isa. Under the loader's
 * lock. */
#ifndef AUDITPROF_ARCH_PATCHING_H
#define AUDITPROF_ARCH_PATCHING_H

#include "arch/arch.h"
#include "common/isa.h"

/* Returns the first place in [from, to) whose bytes, if they begin an instruction, jump to or call
   an address in [low, high); or 0. It decodes nothing, and so is quick. */
uintptr_t arch_find_branch(const struct isa *isa, uintptr_t from, uintptr_t to, uintptr_t low,
                           uintptr_t high);

/* Changes where such an instruction, in writable code, leads. Does nothing if that is too far. */
void arch_retarget_branch(uintptr_t branch, uintptr_t target);

/* Appends code that jumps to `entry` unless the word at `checked` still holds `expected`. It may
   change what a PLT may. */
void arch_append_check(const struct isa *isa, struct moved_code *code, uintptr_t checked,
                       uint32_t expected, uintptr_t entry);

/* Whether another thread may be running the one instruction that these bytes replace. */
bool arch_can_replace_running(uintptr_t start, size_t bytes);

#endif
