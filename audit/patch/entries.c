#include "patch/entries.h"

#include "arch/patching.h"
#include "base/text.h"
#include "patch/added_code.h"
#include "patch/allocator.h"
#include "patch/code_patch.h"
#include "patch/entry_proof.h"
#include "patch/onlookers.h"
#include "patch/untouchable.h"
#include "patch/writable.h"
#include "record/engine.h"

typedef uint64_t unaligned_word __attribute__((aligned(1), may_alias));

/* How much of the patch lies in the function. A hop's long jump is written first, and unseen. */
static size_t live_bytes(const struct entry_patch *patch)
{
    return patch->window.end - patch->window.start;
}

static bool takes_one_store(const struct entry_patch *patch)
{
    return patch->window.instruction_count == 1 && live_bytes(patch) <= sizeof(unaligned_word) &&
           arch_can_replace_running(patch->window.start, sizeof(unaligned_word));
}

static const char *try_window(const struct loaded_function *function, bool by_hop,
                              struct entry_patch *patch)
{
    struct code_span code = { (const uint8_t *)function->entry, function->entry,
                              function->code_end - function->entry };
    const char *problem = entry_patch_make(function->isa, &code, function->bytes, by_hop, patch);

    if (problem)
        return problem;
    if (patch->window.enters_kernel && function->object->is_ready)
        return ENTRY_CANNOT_MOVE;
    if (patch->function.flags & PLAN_FORGES_RETURN && arch_has_shadow_stack())
        return ENTRY_FORGES_RETURN;
    if (patch->window.instruction_count > 1 && onlookers_include_debugger())
        return "a debugger is attached, and might set a breakpoint inside the patch";
    if ((problem = entry_proof_obstacle(function, patch)))
        return problem;
    if (function->object->is_ready && !takes_one_store(patch) && !onlookers_threads_are_asleep())
        return "other threads were running when its address was first taken";
    return NULL;
}

static bool place_code(uint8_t *place, const struct moved_code *code)
{
    bool is_in_reach = true;

    memcpy(place, code->bytes, code->size);
    for (unsigned i = 0; i < code->relocation_count; i++) {
        uint8_t *field = place + code->relocations[i].at;
        is_in_reach &= plan_relocate(field, code->relocations[i].kind, (uintptr_t)field,
                                     code->relocations[i].target);
    }
    return is_in_reach;
}

static bool aim_jump(struct entry_patch *patch, uintptr_t target)
{
    const struct plan_function *jump = &patch->function;

    return plan_relocate(patch->replacement + jump->jump_at, jump->jump_kind,
                         jump->entry + jump->patch_at + jump->jump_at, target);
}

/* A debugger puts its breakpoint on a landing pad or just after it. Until `image` holds the patch,
   only the size of the result is right. */
static void make_check(const struct loaded_function *function, const struct entry_patch *patch,
                       const uint8_t *image, struct moved_code *check)
{
    size_t skipped = patch->window.start - function->entry;

    check->size = check->relocation_count = 0;
    arch_append_check(function->isa, check, function->entry, word_at(image), function->entry);
    if (skipped)
        arch_append_check(function->isa, check, patch->window.start, word_at(image + skipped),
                          function->entry);
}

static void describe(struct added_code *added, const struct loaded_function *function,
                     const struct moved_code *moved, size_t check_bytes)
{
    added->entry = function->entry;
    added->moved_at = sizeof added->island + check_bytes;
    added->origin_count = moved->origin_count;
    for (unsigned i = 0; i < moved->origin_count; i++) {
        added->origins[i].at = moved->origins[i].at;
        added->origins[i].from_entry = moved->origins[i].address - function->entry;
        added->origins[i].pushed_bytes = moved->origins[i].pushed_bytes;
    }
}

static void write_patch(const struct entry_patch *patch)
{
    uint8_t *place = (uint8_t *)(uintptr_t)(patch->function.entry + patch->function.patch_at);
    size_t before = patch->function.patch_bytes - live_bytes(patch);

    memcpy(place, patch->replacement, before);
    if (takes_one_store(patch)) {
        uint64_t word = *(const unaligned_word *)(place + before);
        memcpy(&word, patch->replacement + before, live_bytes(patch));
        signal_fence();
        *(volatile unaligned_word *)(place + before) = word;
    } else {
        memcpy(place + before, patch->replacement + before, live_bytes(patch));
    }
    arch_sync_code(place, patch->function.patch_bytes);
}

static const char *apply(struct binding *entry, const struct loaded_function *function,
                         struct entry_patch *patch)
{
    const struct isa *isa = function->isa;
    uint8_t image[PLAN_MAX_PATCH_BYTES] = { 0 }; /* of the patched entry */
    struct moved_code check;

    make_check(function, patch, image, &check);
    struct added_code *added =
        added_code_allocate(function->object, isa->reach_bytes, check.size + patch->moved.size,
                            entry->past_entry ? CONTAINER_OF(entry->past_entry & ~(uintptr_t)1,
                                                             struct added_code, check)
                                              : NULL);
    if (!added)
        return CODE_PATCH_NO_MEMORY;
    describe(added, function, &patch->moved, check.size);
    entry->past_entry = (uintptr_t)added->check | isa->mode_bit;
    entry->callee.target = entry->callee.moved = entry->past_entry + check.size;
    uintptr_t stub = engine->stub_for(entry);
    memcpy(added->island, isa->island, sizeof isa->island);
    memcpy(added->island + PLAN_ISLAND_STUB_AT, &stub, sizeof stub);
    if (!stub || !((!((stub | isa->mode_bit) & 1) && aim_jump(patch, stub)) ||
                   aim_jump(patch, (uintptr_t)added->island)))
        return CODE_PATCH_NO_MEMORY;

    size_t skipped = patch->window.start - function->entry;
    memcpy(image, (const void *)function->entry, skipped + sizeof(uint32_t));
    memcpy(image + skipped, patch->replacement + patch->function.patch_bytes - live_bytes(patch),
           live_bytes(patch));
    make_check(function, patch, image, &check);
    if (!place_code(added->check, &check) || !place_code(added->check + check.size, &patch->moved))
        return CODE_PATCH_NO_MEMORY;
    arch_sync_code(added, added->bytes);
    entry_proof_remember(function, patch);
    write_patch(patch);
    return NULL;
}

const char *entries_patch(struct binding *entry, size_t bytes)
{
    const struct object *object = object_of(entry->callee.definer);
    const struct isa *isa = ARCH_ISA_AT(entry->address);
    uintptr_t address = entry->address & ~(uintptr_t)isa->mode_bit;
    const ElfW(Phdr) *segment = object_segment_at(object, address);
    const char *problem = untouchable_reason(object);

    if (problem)
        return problem;
    if (!segment || (segment->p_flags & (PF_R | PF_X)) != (PF_R | PF_X))
        return "its code cannot be read";
    uintptr_t start = object->image.bias + segment->p_vaddr, end = start + segment->p_filesz;
    if (!bytes || address >= end || bytes > end - address)
        return ENTRY_HAS_NO_END;

    if (!writable_open(object, start, end))
        return CODE_PATCH_REFUSED;
    /* Reading first would take one fault that maps the pages around, and another to copy this one.
     */
    __atomic_fetch_or((uint8_t *)address, 0, __ATOMIC_RELAXED);

    struct loaded_function function = { object, isa, address, bytes, start, end };
    struct entry_patch full, hop, *patch = &full;
    problem = try_window(&function, false, &full);
    if ((problem || full.window.enters_kernel) && entry_proof_can_hop(&function) &&
        !try_window(&function, true, &hop))
        patch = &hop;
    else if (problem)
        return problem;
    if (!(problem = apply(entry, &function, patch)))
        allocator_hide_own_calls(entry, &function);
    return problem;
}

void entries_finish(void)
{
    writable_close_all();
    onlookers_forget();
}
