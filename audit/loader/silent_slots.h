/* PLT slots that the loader fills without telling auditors: all that LD_BIND_NOW or RTLD_NOW binds
   before glibc 2.35, and the imports that carry ARCH_EARLY_BINDING_MARK. */
#ifndef AUDITPROF_LOADER_SILENT_SLOTS_H
#define AUDITPROF_LOADER_SILENT_SLOTS_H

#include "record/object.h"

/* Whether the loader is that old. */
INTERNAL bool silent_slots_expected;

/* Puts the engine's stubs into such slots, or names them as unseen. Under the loader's lock, once
   the object is relocated. */
void silent_slots_replace(struct object *object);

#endif
