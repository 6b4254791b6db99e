/* Where plans come from: the file or the launcher's folder that PLAN_VARIABLE names. Under the
   loader's lock. Plans are never freed. */
#ifndef AUDITPROF_PATCH_PLANNED_SOURCE_H
#define AUDITPROF_PATCH_PLANNED_SOURCE_H

#include "common/plan.h"

struct found_plan {
    const struct plan_header *file;
    const struct plan_object *object; /* NULL if the object is not to be patched */
    const char *problem;              /* why not, if the user will have expected it; or NULL */
};

/* `setting` must stay valid. Returns the plan's globs, or NULL if there is no plan to use. */
const char *planned_source_open(const char *setting);

/* May wait for the launcher, but never for one that has gone. */
struct found_plan planned_source_find(const struct plan_identity *identity, const char *path);

#endif
