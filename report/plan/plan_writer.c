#include "plan/plan_writer.h"

#include <string.h>

static plan_offset put_text(struct bytes *file, const char *text)
{
    return bytes_append(file, text, strlen(text) + 1);
}

/* Returns where an array may begin. */
static plan_offset align(struct bytes *file)
{
    bytes_append(file, &(uint64_t){ 0 }, -file->count % sizeof(uint64_t));
    return file->count;
}

static void put_skip(struct bytes *file, const char *name, const char *refusal)
{
    bytes_append(file, name, strcspn(name, "\t\n"));
    bytes_append(file, "\t", 1);
    bytes_append(file, refusal, strlen(refusal));
    bytes_append(file, "\n", 1);
}

static plan_offset put_skipped(struct bytes *file, const struct object_plan *plan)
{
    enum { MAX_NAMES_OF_REFUSED_OBJECT = 20 };
    plan_offset start = file->count;
    if (plan->refusal &&
        (!plan->functions.count || plan->functions.count > MAX_NAMES_OF_REFUSED_OBJECT))
        put_skip(file, "*", plan->refusal);
    else
        ARRAY_EACH (function, plan->functions)
            if (function->refusal)
                put_skip(file, function->name, function->refusal);
    put_text(file, "");
    return start;
}

static void put_block(struct bytes *file, const struct object_plan *plan,
                      struct plan_object *object)
{
    object->block = align(file);
    object->reach_bytes = UINT32_MAX;
    ARRAY_EACH (function, plan->functions) {
        if (function->refusal)
            continue;
        uint8_t island[PLAN_ISLAND_BYTES] = { 0 };
        memcpy(island, function->isa->island, sizeof function->isa->island);
        bytes_append(file, island, sizeof island);
        object->function_count++;
        if (function->isa->reach_bytes < object->reach_bytes)
            object->reach_bytes = function->isa->reach_bytes;
        object->dwarf_stack_pointer = function->isa->dwarf_stack_pointer;
        object->dwarf_spare_register = function->isa->dwarf_spare_register;
    }
    bytes_append(file, plan->moved.code.items, plan->moved.code.count);
    object->block_bytes = file->count - object->block;

    object->relocations = align(file);
    object->relocation_count = plan->moved.relocations.count;
    ARRAY_EACH (relocation, plan->moved.relocations) {
        struct plan_relocation placed = *relocation;
        placed.at += object->function_count * PLAN_ISLAND_BYTES;
        bytes_append(file, &placed, sizeof placed);
    }
}

static void put_origins(struct bytes *file, const struct object_plan *plan,
                        struct plan_object *object)
{
    object->origins = align(file);
    if (!object->dwarf_spare_register)
        return;
    const struct chosen_function *first = plan->functions.items;
    while (first->refusal)
        first++;
    object->origin_count = plan->moved.origins.count;
    ARRAY_EACH (origin, plan->moved.origins) {
        struct plan_origin record = { origin->at + object->function_count * PLAN_ISLAND_BYTES,
                                      origin->address - first->address, origin->pushed_bytes };
        bytes_append(file, &record, sizeof record);
    }
}

static void put_functions(struct bytes *file, const struct object_plan *plan,
                          struct plan_object *object)
{
    ARRAY(struct plan_function) records = { 0 };
    ARRAY_EACH (function, plan->functions) {
        if (function->refusal)
            continue;
        struct plan_function record = function->patch.function;
        record.name = put_text(file, function->name);
        record.moved += object->function_count * PLAN_ISLAND_BYTES;
        record.patch = bytes_append(file, function->patch.original, record.patch_bytes);
        bytes_append(file, function->patch.replacement, record.patch_bytes);
        ARRAY_PUSH(records, record);
    }
    object->functions = align(file);
    bytes_append(file, records.items, records.count * sizeof *records.items);
    ARRAY_FREE(records);
}

struct error *plan_write(const char *globs, const struct object_plan *objects, size_t count,
                         struct bytes *file)
{
    struct plan_header header = { .version = PLAN_VERSION, .object_count = count };
    memcpy(header.magic, PLAN_MAGIC, sizeof header.magic);
    bytes_append(file, &header, sizeof header);

    struct plan_object *records = allocate(count + 1, sizeof *records);
    for (size_t i = 0; i < count; i++) {
        records[i].identity = objects[i].identity;
        records[i].name = put_text(file, objects[i].file_name);
        records[i].skipped = put_skipped(file, &objects[i]);
        put_block(file, &objects[i], &records[i]);
        put_origins(file, &objects[i], &records[i]);
        put_functions(file, &objects[i], &records[i]);
    }
    header.objects = align(file);
    bytes_append(file, records, count * sizeof *records);
    free(records);
    header.globs = put_text(file, globs);
    if (file->count > (size_t)PLAN_MAX_MB << 20)
        return error_new("--functions: the plan would pass %d MB; name fewer functions",
                         PLAN_MAX_MB);

    header.file_bytes = file->count;
    memcpy(file->items, &header, sizeof header);
    header.checksum = plan_checksum(file->items, file->count);
    memcpy(file->items, &header, sizeof header);
    return NULL;
}
