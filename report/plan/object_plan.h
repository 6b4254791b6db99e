/* Decides, for each chosen function of one object, whether and how it is patched. */
#ifndef AUDITPROF_PLAN_OBJECT_PLAN_H
#define AUDITPROF_PLAN_OBJECT_PLAN_H

#include "plan/patcher.h"
#include "plan/selection.h"

struct chosen_function {
    const char *name;    /* lives as long as the binary */
    const char *refusal; /* NULL if it is patched */
    const struct isa *isa;
    size_t routine; /* an index in the code map */
    uint64_t address, size;
    struct planned_patch patch; /* of a refused function, only the flags are set */
};

struct object_plan {
    struct binary *binary;
    struct plan_identity identity; /* the same as the module finds in memory */
    const char *file_name;
    const char *refusal;                     /* of the whole object, or NULL */
    ARRAY(struct chosen_function) functions; /* by address */
    struct block moved;
};

/* An empty plan. */
struct object_plan object_plan_new(struct binary *binary);
/* The binary's file must have been found. */
void object_plan_make(struct object_plan *plan, struct selection *selection);
void object_plan_free(struct object_plan *plan);

#endif
