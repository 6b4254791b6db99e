/* Objects whose code must stay as it is. Under the loader's lock. */
#ifndef AUDITPROF_PATCH_UNTOUCHABLE_H
#define AUDITPROF_PATCH_UNTOUCHABLE_H

#include "record/object.h"

/* Returns why, or NULL for any other object. */
const char *untouchable_reason(const struct object *object);

#endif
