#include "patch/planned.h"

#include "base/heap.h"
#include "base/startup.h"
#include "base/system.h"
#include "base/text.h"
#include "common/entry_patch.h"
#include "loader/binding.h"
#include "patch/code_patch.h"
#include "record/engine.h"
#include "store/notes.h"

enum { SPARE_HEAP_BYTES = 128 << 10 };

struct planned_object *planned_objects;

static bool has_plan;
static char note_buffer[RECORDING_MAX_TEXT_BYTES];

const char *planned_start(const char *setting)
{
    const char *globs = setting ? planned_source_open(setting) : NULL;

    has_plan = globs != NULL;
    return globs;
}

static struct plan_identity identity_of(const struct object *object)
{
    uint64_t hash = 0;

    if (object->image.build_id_bytes)
        return plan_identity_of(object->image.build_id, object->image.build_id_bytes);
    for (size_t i = 0; i < object->header_count; i++) {
        const ElfW(Phdr) *segment = &object->headers[i];
        if (segment->p_type == PT_LOAD && segment->p_flags & PF_X && segment->p_flags & PF_R)
            hash = plan_hash(hash, (const void *)(object->image.bias + segment->p_vaddr),
                             segment->p_filesz);
    }
    return plan_identity_of(&hash, sizeof hash);
}

static struct planned_object *find_plan(struct object *object)
{
    static struct trie_node *by_object;
    struct plan_identity identity = identity_of(object);
    struct {
        struct trie_node node;
        struct planned_object *planned;
    } *last = trie_intern(&by_object, object, 0, sizeof *last);
    struct planned_object *planned = last ? last->planned : NULL;

    if (!last)
        return NULL;
    /* la_objclose is too soon for this, since it also comes at exit, while code can still run. */
    if (planned && planned->block) {
        SYSTEM_CALL(SYS_munmap, __atomic_exchange_n(&planned->block, NULL, __ATOMIC_RELEASE),
                    planned->plan.object->block_bytes);
        memset(planned->entries, 0, planned->function_count * sizeof(void *));
    }
    if (planned && memcmp(&planned->identity, &identity, sizeof identity) == 0)
        return planned;

    struct found_plan plan = planned_source_find(&identity, object->image.path);
    uint32_t count = plan.object ? plan.object->function_count : 0;
    if (!(planned = heap_allocate(sizeof *planned + count * sizeof(void *))))
        return NULL;
    planned->object = object;
    planned->identity = identity;
    planned->plan = plan;
    planned->functions = count ? plan_at(plan.file, plan.object->functions) : NULL;
    planned->function_count = count;
    push_atomically(&planned_objects, &planned->next, planned);
    return last->planned = planned;
}

static void note_lines(const struct planned_object *planned, const char *lines)
{
    if (!planned->is_noted)
        notes_add(REC_NOTE_PLAN_SKIPPED, image_record(&planned->object->image), lines);
}

static void note_skip(const struct planned_object *planned, const char *name, const char *reason)
{
    struct text_builder line = TEXT_BUILDER(note_buffer);

    text_add(&line, name);
    text_add(&line, "\t");
    text_add(&line, reason);
    note_lines(planned, note_buffer);
}

/* In as many notes as it takes, each of whole lines. */
static void note_planners_skips(const struct planned_object *planned)
{
    const char *lines = plan_at(planned->plan.file, planned->plan.object->skipped);

    while (*lines) {
        size_t length = 0, whole_length = 0;
        for (; lines[length] && length < sizeof note_buffer - 1; length++)
            whole_length = lines[length] == '\n' ? length + 1 : whole_length;
        length = whole_length ? whole_length : length;
        text_add_bytes(&TEXT_BUILDER(note_buffer), lines, length);
        note_lines(planned, note_buffer);
        lines += length;
    }
}

static uintptr_t patch_place(const struct planned_object *planned,
                             const struct plan_function *function)
{
    return planned->object->image.bias + function->entry + function->patch_at;
}

static bool is_code(const struct object *object, uintptr_t start, uintptr_t end)
{
    const ElfW(Phdr) *segment = object_segment_at(object, start);

    return segment && (segment->p_flags & (PF_R | PF_X)) == (PF_R | PF_X) && start < end &&
           end - object->image.bias - segment->p_vaddr <= segment->p_memsz;
}

static bool fill_block(const struct planned_object *planned, uint8_t *block)
{
    const struct plan_object *object = planned->plan.object;
    const struct plan_relocation *relocations = plan_at(planned->plan.file, object->relocations);

    memcpy(block, plan_at(planned->plan.file, object->block), object->block_bytes);
    for (uint32_t i = 0; i < object->relocation_count; i++) {
        uint8_t *field = block + relocations[i].at;
        uintptr_t target = planned->object->image.bias + relocations[i].target;
        if (!plan_relocate(field, relocations[i].kind, (uintptr_t)field, target))
            return false;
    }
    return true;
}

/* Returns why the function cannot be patched, or NULL. */
static const char *obstacle_to(const struct planned_object *planned,
                               const struct plan_function *function)
{
    const uint8_t *expected = plan_at(planned->plan.file, function->patch);
    const uint8_t *code = (const uint8_t *)patch_place(planned, function);

    if (!is_code(planned->object, (uintptr_t)code, (uintptr_t)code + function->patch_bytes))
        return "its code is not where the plan says";
    if (memcmp(code, expected, function->patch_bytes) != 0)
        return "its code in memory is not the file's (a breakpoint, perhaps)";
    if (function->flags & PLAN_FORGES_RETURN && arch_has_shadow_stack())
        return ENTRY_FORGES_RETURN;
    return NULL;
}

/* Returns NULL unless its island now leads to a stub. */
static struct binding *bind_function(const struct planned_object *planned, uint32_t index,
                                     uint8_t *block)
{
    const struct plan_function *function = &planned->functions[index];
    const char *name = plan_at(planned->plan.file, function->name);
    const char *obstacle = obstacle_to(planned, function);

    if (obstacle)
        note_skip(planned, name, obstacle);
    if (obstacle || binding_is_excluded(&planned->object->image, name))
        return NULL;
    uint32_t flags = REC_FUNCTION_PLANNED |
                     (function->flags & PLAN_INLINED ? REC_FUNCTION_INLINED : 0) |
                     (function->flags & PLAN_UNTIMED ? REC_FUNCTION_UNTIMED : 0);
    struct binding *entry = binding_for_entry(planned->object, function->entry, name, flags);
    if (!entry)
        return NULL;
    entry->callee.target = entry->callee.moved = (uintptr_t)block + function->moved;
    uintptr_t stub = engine->stub_for(entry);
    memcpy(block + index * PLAN_ISLAND_BYTES + PLAN_ISLAND_STUB_AT, &stub, sizeof stub);
    return stub ? entry : NULL;
}

static bool write_patch(const struct planned_object *planned, uint32_t index, const uint8_t *block)
{
    const struct plan_function *function = &planned->functions[index];
    uintptr_t place = patch_place(planned, function);
    uint8_t patch[PLAN_MAX_PATCH_BYTES];

    memcpy(patch, plan_at(planned->plan.file, function->patch + function->patch_bytes),
           function->patch_bytes);
    if (!plan_relocate(patch + function->jump_at, function->jump_kind, place + function->jump_at,
                       (uintptr_t)block + index * PLAN_ISLAND_BYTES))
        return false;
    memcpy((void *)place, patch, function->patch_bytes);
    arch_sync_code((void *)place, function->patch_bytes);
    return true;
}

/* Patches the bound functions from `*next` on that share a segment. */
static bool patch_segment(struct planned_object *planned, uint32_t *next, const uint8_t *block)
{
    uint32_t first = *next;
    uintptr_t start = patch_place(planned, &planned->functions[first]), end = start;

    for (; *next < planned->function_count; ++*next) {
        const struct plan_function *function = &planned->functions[*next];
        uintptr_t place = patch_place(planned, function);
        if (!planned->entries[*next])
            continue;
        if (place < end || !is_code(planned->object, start, place + function->patch_bytes))
            break;
        end = place + function->patch_bytes;
    }
    bool is_writable = code_patch_begin(start, end), all_written = true;
    for (uint32_t i = first; i < *next; i++) {
        if (!planned->entries[i])
            continue;
        if (is_writable && write_patch(planned, i, block)) {
            binding_conclude_entry(planned->entries[i], NULL);
        } else {
            planned->entries[i] = NULL;
            all_written = false;
        }
    }
    if (is_writable)
        code_patch_end(planned->object, start, end);
    return all_written;
}

/* Returns why it could not patch everything, or NULL. */
static const char *patch_object(struct planned_object *planned)
{
    const struct plan_object *object = planned->plan.object;
    const struct plan_function *last = &planned->functions[planned->function_count - 1];
    uint8_t *block = code_patch_map_near(planned->object, patch_place(planned, planned->functions),
                                         patch_place(planned, last) + last->patch_bytes,
                                         object->reach_bytes, object->block_bytes);

    if (!block || !fill_block(planned, block))
        return CODE_PATCH_NO_MEMORY;
    for (uint32_t i = 0; i < planned->function_count; i++)
        planned->entries[i] = bind_function(planned, i, block);
    if (!code_patch_seal(block, object->block_bytes)) {
        memset(planned->entries, 0, planned->function_count * sizeof(void *));
        return CODE_PATCH_REFUSED;
    }
    store_release(&planned->block, block);
    bool all_written = true;
    for (uint32_t next = 0; next < planned->function_count;) {
        if (planned->entries[next])
            all_written &= patch_segment(planned, &next, block);
        else
            next++;
    }
    return all_written ? NULL : CODE_PATCH_REFUSED;
}

void planned_apply(struct object *object)
{
    struct planned_object *planned =
        has_plan && object->image.start != startup.vdso ? find_plan(object) : NULL;

    if (!planned)
        return;
    const char *problem = planned->function_count ? patch_object(planned) : planned->plan.problem;
    if (problem)
        note_skip(planned, "*", problem);
    if (planned->plan.object)
        note_planners_skips(planned);
    planned->is_noted = true;
    /* The bindings have used up what would let a program enter a sandbox unseen and run on. */
    heap_reserve(SPARE_HEAP_BYTES);
}

uint32_t planned_function_from(const struct planned_object *planned, uint64_t entry)
{
    uint32_t low = 0, high = planned->function_count;

    while (low < high) {
        uint32_t middle = low + (high - low) / 2;
        if (planned->functions[middle].entry < entry)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

bool planned_original_code(const struct object *object, uintptr_t entry, uint8_t *copy,
                           size_t bytes)
{
    const struct planned_object *planned = load_acquire(&planned_objects);

    while (planned && planned->object != object)
        planned = planned->next;
    uint32_t index = planned ? planned_function_from(planned, entry) : 0;
    if (!planned || index == planned->function_count || planned->functions[index].entry != entry)
        return false;
    const struct plan_function *function = &planned->functions[index];
    const uint8_t *original = plan_at(planned->plan.file, function->patch);
    memcpy(copy, (const void *)(object->image.bias + entry), bytes);
    for (size_t i = 0; i < function->patch_bytes; i++) {
        size_t at = patch_place(planned, function) + i - (object->image.bias + entry);
        if (at < bytes)
            copy[at] = original[i];
    }
    return true;
}
