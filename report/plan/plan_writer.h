/* Lays out a plan file. */
#ifndef AUDITPROF_PLAN_PLAN_WRITER_H
#define AUDITPROF_PLAN_PLAN_WRITER_H

#include "plan/object_plan.h"

/* Fills an empty `file`. Fails if it would pass PLAN_MAX_MB. */
struct error *plan_write(const char *globs, const struct object_plan *objects, size_t count,
                         struct bytes *file);

#endif
