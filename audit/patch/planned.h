/* Patches the entries of the functions that a plan lists: see common/plan.h. */
#ifndef AUDITPROF_PATCH_PLANNED_H
#define AUDITPROF_PATCH_PLANNED_H

#include "patch/planned_source.h"
#include "record/object.h"

/* Kept when the object closes, for when the same file is loaded again. */
struct planned_object {
    struct planned_object *next;
    struct object *object;
    struct plan_identity identity;
    struct found_plan plan;
    const struct plan_function *functions;
    uint32_t function_count;
    const uint8_t *block; /* NULL unless this load of it is patched */
    bool is_noted;
    struct binding *entries[]; /* for each function; NULL if it is not patched */
};

INTERNAL struct planned_object *planned_objects;

/* The index of the first function whose entry is not below this ELF address. Signal-safe. */
uint32_t planned_function_from(const struct planned_object *planned, uint64_t entry);

/* Copies the start of a planned function as it was before its patch. Returns false if it is no such
   function. Signal-safe. */
bool planned_original_code(const struct object *object, uintptr_t entry, uint8_t *copy,
                           size_t bytes);

/* Once, before any object opens. Returns the plan's globs, or NULL if there is no plan. */
const char *planned_start(const char *setting);

/* Under the loader's lock, when an object opens. */
void planned_apply(struct object *object);

#endif
