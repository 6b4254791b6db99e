#include "plan.h"

typedef uint64_t __attribute__((may_alias, aligned(1))) loose_u64;

static bool same_bytes(const void *left, const void *right, size_t bytes)
{
    for (size_t i = 0; i < bytes; i++)
        if (((const uint8_t *)left)[i] != ((const uint8_t *)right)[i])
            return false;
    return true;
}

static uint64_t mix(uint64_t hash, uint64_t word)
{
    hash = (hash ^ word) * 0x9e3779b97f4a7c15 + 1;
    return hash ^ hash >> 32;
}

/* Independent lanes, so that it runs at the speed of memory. */
uint64_t plan_hash(uint64_t hash, const void *data, size_t bytes)
{
    const loose_u64 *words = data;
    uint64_t second = 0, third = 0, fourth = 0;
    for (; bytes >= 4 * sizeof *words; bytes -= 4 * sizeof *words, words += 4) {
        hash = mix(hash, words[0]);
        second = mix(second, words[1]);
        third = mix(third, words[2]);
        fourth = mix(fourth, words[3]);
    }
    for (size_t i = 0; i < bytes; i++)
        hash = mix(hash, ((const uint8_t *)words)[i]);
    return mix(mix(mix(mix(hash, 0), second), third), fourth);
}

uint64_t plan_checksum(const void *file, size_t bytes)
{
    size_t start = offsetof(struct plan_header, globs);
    return plan_hash(0, (const char *)file + start, bytes - start);
}

static bool holds_bytes(const struct plan_header *plan, plan_offset offset, uint64_t bytes)
{
    return offset + bytes <= plan->file_bytes;
}

static bool holds_text(const struct plan_header *plan, plan_offset offset)
{
    return holds_bytes(plan, offset, 1);
}

static bool holds_array(const struct plan_header *plan, plan_offset offset, uint64_t count,
                        size_t item_bytes)
{
    return offset % sizeof(uint64_t) == 0 && holds_bytes(plan, offset, count * item_bytes);
}

static bool functions_are_sound(const struct plan_header *plan, const struct plan_object *object)
{
    const struct plan_function *functions = plan_at(plan, object->functions);
    for (uint32_t i = 0; i < object->function_count; i++) {
        const struct plan_function *function = &functions[i];
        if ((i && function->entry <= functions[i - 1].entry) || !holds_text(plan, function->name) ||
            function->moved >= object->block_bytes ||
            function->patch_bytes > PLAN_MAX_PATCH_BYTES ||
            !holds_bytes(plan, function->patch, 2 * function->patch_bytes) ||
            function->jump_at + PLAN_FIELD_BYTES > function->patch_bytes ||
            function->jump_kind >= PLAN_RELOCATION_KINDS)
            return false;
    }
    return true;
}

static bool relocations_are_sound(const struct plan_header *plan, const struct plan_object *object)
{
    const struct plan_relocation *relocations = plan_at(plan, object->relocations);
    for (uint32_t i = 0; i < object->relocation_count; i++)
        if ((uint64_t)relocations[i].at + PLAN_FIELD_BYTES > object->block_bytes ||
            relocations[i].kind >= PLAN_RELOCATION_KINDS)
            return false;
    return true;
}

static bool object_is_sound(const struct plan_header *plan, const struct plan_object *object)
{
    return object->identity.length <= sizeof object->identity.bytes &&
           holds_text(plan, object->name) && holds_text(plan, object->skipped) &&
           holds_bytes(plan, object->block, object->block_bytes) &&
           object->function_count <= object->block_bytes / PLAN_ISLAND_BYTES &&
           holds_array(plan, object->functions, object->function_count,
                       sizeof(struct plan_function)) &&
           holds_array(plan, object->relocations, object->relocation_count,
                       sizeof(struct plan_relocation)) &&
           holds_array(plan, object->origins, object->origin_count, sizeof(struct plan_origin)) &&
           functions_are_sound(plan, object) && relocations_are_sound(plan, object);
}

static bool objects_are_sound(const struct plan_header *plan)
{
    if (!holds_array(plan, plan->objects, plan->object_count, sizeof(struct plan_object)))
        return false;
    const struct plan_object *objects = plan_at(plan, plan->objects);
    uint64_t claimed_bytes = 0;
    for (uint32_t i = 0; i < plan->object_count; i++) {
        /* Objects that shared their arrays would make this check quadratic. */
        claimed_bytes += (uint64_t)objects[i].function_count * sizeof(struct plan_function) +
                         (uint64_t)objects[i].relocation_count * sizeof(struct plan_relocation);
        if (claimed_bytes > plan->file_bytes || !object_is_sound(plan, &objects[i]))
            return false;
    }
    return true;
}

const char *plan_problem(const void *file, size_t bytes)
{
    const struct plan_header *plan = file;
    if (bytes < sizeof *plan || !same_bytes(plan->magic, PLAN_MAGIC, sizeof plan->magic))
        return "it is not a plan; make one with auditprof --save-plan";
    if (plan->version != PLAN_VERSION)
        return "it is in another version's format; save it again with this version's auditprof";
    if (bytes > (size_t)PLAN_MAX_MB << 20)
        return "it is larger than a plan may be";
    if (bytes < plan->file_bytes)
        return "it is truncated";
    if (bytes > plan->file_bytes || plan->checksum != plan_checksum(file, bytes) ||
        ((const char *)file)[bytes - 1] || !holds_text(plan, plan->globs) ||
        !objects_are_sound(plan))
        return "it is damaged";
    return NULL;
}

const struct plan_object *plan_find(const struct plan_header *plan,
                                    const struct plan_identity *identity)
{
    const struct plan_object *objects = plan_at(plan, plan->objects);
    for (uint32_t i = 0; i < plan->object_count; i++)
        if (objects[i].identity.length == identity->length &&
            same_bytes(objects[i].identity.bytes, identity->bytes, identity->length))
            return &objects[i];
    return NULL;
}

struct plan_identity plan_identity_of(const void *id, size_t bytes)
{
    struct plan_identity identity;
    identity.length = bytes < sizeof identity.bytes ? bytes : sizeof identity.bytes;
    for (size_t i = 0; i < sizeof identity.bytes; i++)
        identity.bytes[i] = i < bytes ? ((const uint8_t *)id)[i] : 0;
    return identity;
}

void plan_file_name(const struct plan_identity *identity, char name[PLAN_FILE_NAME_BYTES])
{
    static const char digits[] = "0123456789abcdef";
    for (uint32_t i = 0; i < identity->length; i++) {
        *name++ = digits[identity->bytes[i] >> 4];
        *name++ = digits[identity->bytes[i] & 15];
    }
    *name = '\0';
}
