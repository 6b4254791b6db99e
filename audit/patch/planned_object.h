/* What the planned_ files know of an object. It is kept when the object closes, for when the same
   file is loaded again. */
#ifndef AUDITPROF_PATCH_PLANNED_OBJECT_H
#define AUDITPROF_PATCH_PLANNED_OBJECT_H

#include "patch/planned_source.h"
#include "record/object.h"

struct planned_object {
    struct planned_object *next;
    struct object *object;
    struct plan_identity identity;
    struct found_plan plan;
    const struct plan_function *functions;
    uint32_t function_count;
    const uint8_t *block; /* NULL unless this load of it is patched */
    bool is_noted;
    bool is_patched[];
};

INTERNAL struct planned_object *planned_objects;

/* The index of the first function whose entry is not below this ELF address. Signal-safe. */
uint32_t planned_function_from(const struct planned_object *planned, uint64_t entry);

#endif
