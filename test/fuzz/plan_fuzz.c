/* Whatever the validator passes must be safe to read as the module does. */
#include "base/memory.h"
#include "common/plan.h"

#include <string.h>

static volatile size_t sink;

static void read_object(const struct plan_header *plan, const struct plan_object *object)
{
    char name[PLAN_FILE_NAME_BYTES];
    plan_file_name(&object->identity, name);
    if (!plan_find(plan, &object->identity))
        abort();
    sink = strlen(plan_at(plan, object->name)) + strlen(plan_at(plan, object->skipped));

    uint8_t *block = allocate(object->block_bytes ? object->block_bytes : 1, 1);
    memcpy(block, plan_at(plan, object->block), object->block_bytes);
    const struct plan_relocation *relocations = plan_at(plan, object->relocations);
    for (uint32_t i = 0; i < object->relocation_count; i++)
        plan_relocate(block + relocations[i].at, relocations[i].kind, 0, relocations[i].target);

    const struct plan_function *functions = plan_at(plan, object->functions);
    for (uint32_t i = 0; i < object->function_count; i++) {
        const struct plan_function *function = &functions[i];
        uint8_t patch[PLAN_MAX_PATCH_BYTES];
        memcpy(patch, plan_at(plan, function->patch + function->patch_bytes),
               function->patch_bytes);
        plan_relocate(patch + function->jump_at, function->jump_kind, function->entry, 0);
        memset(block + i * PLAN_ISLAND_BYTES, 0, PLAN_ISLAND_BYTES);
        sink = strlen(plan_at(plan, function->name)) + block[function->moved];
    }
    free(block);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    struct plan_header *plan = allocate(size ? size : 1, 1);
    memcpy(plan, data, size);
    /* Otherwise nearly every input would stop at the checksum. */
    if (plan_problem(plan, size) && size >= sizeof *plan) {
        plan->file_bytes = size;
        plan->checksum = plan_checksum(plan, size);
    }
    if (!plan_problem(plan, size)) {
        sink = strlen(plan_at(plan, plan->globs));
        for (uint32_t i = 0; i < plan->object_count; i++)
            read_object(plan, (const struct plan_object *)plan_at(plan, plan->objects) + i);
    }
    free(plan);
    return 0;
}
