/* Changes what the loader will do to an object that it has not relocated yet. */
#ifndef AUDITPROF_GUARD_RELOCATIONS_H
#define AUDITPROF_GUARD_RELOCATIONS_H

#include "record/object.h"

/* Adds one with no symbol, after those of the object's data. */
void relocations_add(struct object *object, uint32_t type, uintptr_t *place);

#endif
