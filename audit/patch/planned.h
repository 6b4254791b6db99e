/* Patches the entries of the functions that a plan lists: see common/plan.h. */
#ifndef AUDITPROF_PATCH_PLANNED_H
#define AUDITPROF_PATCH_PLANNED_H

#include "record/object.h"

struct planned_object;

/* Once, before any object opens. Returns the plan's globs, or NULL if there is no plan. */
const char *planned_start(const char *setting);

/* These two run under the loader's lock when an object opens: the first while its code is as in
   its file, the second after all other patches. NULL stands for nothing to do. */
struct planned_object *planned_find(struct object *object);
void planned_apply(struct planned_object *planned);

/* Whether a call to this address is counted there. Signal-safe. */
bool planned_is_entry(uintptr_t address);

#endif
