/* Stubs that stand in for a function's address where its entry will not do. Every slot and every
   dlsym result gets the same stub, so pointers stay equal, and dladdr is told the real address.

   An IFUNC needs one: memcpy and memmove choose the same code, mempcpy jumps into it, and time
   chooses the vDSO's. So does a function that must be watched and cannot be patched. */
#ifndef AUDITPROF_LOADER_STAND_INS_H
#define AUDITPROF_LOADER_STAND_INS_H

#include "loader/binding.h"

/* Returns the stub that stands for `choice`, the code behind the definer's `symbol`; 0 if there is
   none. The definer's own slots get it too. Under the loader's lock, then call slots_protect. */
uintptr_t stand_ins_stub(struct object *definer, const ElfW(Sym) * symbol, uintptr_t choice);

/* What the definer's own slots hold for the symbol, or 0 if it has none. */
uintptr_t stand_ins_own_choice(const struct object *definer, const ElfW(Sym) * symbol);

/* Puts the stub into a slot, and into the program's copy of the variable that holds it. */
bool stand_ins_replace(const struct object *object, uintptr_t *slot, uintptr_t stub);

/* The code that such a stub stands for, as dladdr needs; any other address as it is. Signal-safe.
 */
uintptr_t stand_ins_original(uintptr_t address);

#endif
