/* Times each object's constructors. The loader is given a copy of their list with a marker before
   and after each, so it still calls them itself, in the same order and with the same arguments. */
#ifndef AUDITPROF_STUBS_CONSTRUCTORS_H
#define AUDITPROF_STUBS_CONSTRUCTORS_H

#include "record/object.h"

/* When the object opens. */
void constructors_expect(struct object *object);

#endif
