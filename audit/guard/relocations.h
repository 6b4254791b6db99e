/* Changes what the loader will do to an object that it has not relocated yet. */
#ifndef AUDITPROF_GUARD_RELOCATIONS_H
#define AUDITPROF_GUARD_RELOCATIONS_H

#include "record/object.h"

/* Adds one with no symbol, after those of the object's data. */
void relocations_add(struct object *object, uint32_t type, uintptr_t *place);

/* Makes one of the object's data relocations fill `place`. Returns false if it cannot. */
bool relocations_divert(struct object *object, const ElfW(Rel) * relocation, uintptr_t *place);

#endif
