#include "patch/got_calls.h"

#include "arch/got_code.h"
#include "base/startup.h"
#include "base/workspace.h"
#include "common/eh_frame.h"
#include "loader/binding.h"
#include "patch/code_patch.h"
#include "patch/got_search.h"
#include "record/engine.h"

enum { MAX_FUNCTION_BYTES = 4 << 20, LINKER_STUB_BYTES = 16, MAX_LINKER_TABLES = 3 };

struct patcher {
    struct slot_table table;
    struct eh_index functions;
    uintptr_t *next_shadow, *shadows_end;
    /* Of the segment in hand. */
    uintptr_t search_end;
    uintptr_t stubs_end;
    uintptr_t writable_start; /* 0 until the first patch */
    bool was_refused;
};

/* The GOT's segment seldom starts on a page boundary. The bytes before it are mapped but belong to
   nothing, the loader is about to write to their page anyway, and RELRO will protect them. */
static void use_spare_bytes_for_shadows(struct patcher *patcher)
{
    const struct object *object = patcher->table.object;
    const ElfW(Phdr) *segment = object_segment_at(object, patcher->table.first);

    if (!segment || !(segment->p_flags & PF_W))
        return;
    uintptr_t end = (object->image.bias + segment->p_vaddr) & -sizeof(uintptr_t);
    uintptr_t start = end & -startup.page_bytes;
    if (start < end && !object_segment_at(object, start) && !object_segment_at(object, end - 1)) {
        patcher->next_shadow = (uintptr_t *)start;
        patcher->shadows_end = (uintptr_t *)end;
    }
}

static uintptr_t *new_shadow(struct patcher *patcher, uintptr_t stub)
{
    const struct slot_table *table = &patcher->table;

    if (patcher->next_shadow == patcher->shadows_end) {
        const struct image *image = &table->object->image;
        uintptr_t *pages = code_patch_map_near(table->object, image->start, image->end, INT32_MAX,
                                               table->function_count * sizeof *pages);
        if (!pages)
            return NULL;
        patcher->next_shadow = pages;
        patcher->shadows_end = pages + table->function_count;
    }
    *patcher->next_shadow = stub;
    return patcher->next_shadow++;
}

static bool make_writable(struct patcher *patcher, uintptr_t from)
{
    if (!patcher->writable_start && !patcher->was_refused) {
        patcher->was_refused = !code_patch_begin(from, patcher->search_end);
        patcher->writable_start = patcher->was_refused ? 0 : from;
    }
    return !patcher->was_refused;
}

static void settle_shadow(struct patcher *patcher, struct slot *slot, uintptr_t address)
{
    struct binding *binding =
        binding_for_slot(patcher->table.object, slot->symbol_index, (const uintptr_t *)address);
    uintptr_t stub = engine->stub_for(binding);

    slot->is_settled = true;
    slot->shadow = stub ? new_shadow(patcher, stub) : NULL;
    slot->has_unpatched_call |= binding && !slot->shadow;
}

/* References come in the order of their addresses. */
static void act_on(struct patcher *patcher, const struct got_reference *reference)
{
    struct slot *slot = slot_table_at(&patcher->table, reference->slot);

    if (reference->use == GOT_USE_ADDRESS) {
        slot->is_address_taken = true;
        return;
    }
    if (reference->use != GOT_USE_CALL || !make_writable(patcher, reference->operand)) {
        slot->has_unpatched_call = true;
        return;
    }
    if (!slot->is_settled)
        settle_shadow(patcher, slot, reference->slot);
    if (slot->shadow)
        arch_retarget_got_reference(reference, (uintptr_t)slot->shadow);
}

/* Finds the next reference to a function's slot that starts at or after `from`. */
static bool find_reference(const struct patcher *patcher, uintptr_t from, uintptr_t to,
                           struct got_reference *reference)
{
    const struct slot_table *table = &patcher->table;

    for (; arch_find_got_reference(from, to, patcher->stubs_end, table->first, table->last,
                                   reference);
         from = reference->operand)
        if (slot_table_at(table, reference->slot)->symbol_index)
            return true;
    return false;
}

/* Handles `first` and the function's later references. Returns where the search goes on. */
static uintptr_t patch_function(struct patcher *patcher, const struct eh_function *bounds,
                                const struct got_reference *first)
{
    static struct workspace reference_space, landing_space, scratch_space;
    size_t capacity = bounds->bytes / 8 + 8;
    struct got_reference *references = workspace_take(&reference_space, capacity * sizeof *first);
    struct eh_landing *landings = workspace_take(&landing_space, capacity * sizeof *landings);
    void *scratch = workspace_take(&scratch_space, bounds->bytes * GOT_SCRATCH_BYTES_PER_CODE_BYTE);

    if (!references || !landings || !scratch) {
        act_on(patcher, first);
        return first->operand;
    }
    struct got_function function = { .code = (const uint8_t *)bounds->start,
                                     .bytes = bounds->bytes,
                                     .landings = landings };
    function.has_unknown_entries = !eh_read_landings(&patcher->functions, bounds, landings,
                                                     capacity, &function.landing_count) ||
                                   bounds->is_fragment;

    size_t count = 1;
    uintptr_t end = bounds->start + bounds->bytes;
    references[0] = *first;
    while (count < capacity &&
           find_reference(patcher, references[count - 1].operand, end, &references[count]))
        count++;
    arch_prove_got_references(&function, references, count, scratch);
    for (size_t i = 0; i < count; i++)
        act_on(patcher, &references[i]);
    return count < capacity ? end : references[count - 1].operand;
}

/* Linkers put their stubs ahead of the first compiled function. */
static uintptr_t find_stubs_end(const struct eh_index *functions, uintptr_t start, uintptr_t end)
{
    uintptr_t stubs_end = start;

    for (size_t i = 0; i < MINIMUM(functions->count, (size_t)MAX_LINKER_TABLES + 1); i++) {
        uintptr_t function = eh_function_start(functions, i);
        if (function < start || function + LINKER_STUB_BYTES > end)
            break;
        stubs_end = function;
        if (!arch_is_linker_stub((const uint8_t *)function))
            break;
    }
    return stubs_end;
}

static void patch_segment(struct patcher *patcher, uintptr_t start, uintptr_t end, bool is_whole)
{
    struct got_reference reference;
    struct eh_function bounds;

    patcher->stubs_end = find_stubs_end(&patcher->functions, start, end);
    patcher->search_end = is_whole ? end : patcher->stubs_end;
    patcher->writable_start = 0;
    for (uintptr_t at = start; find_reference(patcher, at, patcher->search_end, &reference);) {
        if (ARCH_PATCHES_GOT_CALLS && reference.use != GOT_USE_CALL &&
            eh_find_function(&patcher->functions, reference.operand, &bounds) &&
            bounds.start >= start && bounds.bytes <= patcher->search_end - bounds.start &&
            bounds.bytes <= MAX_FUNCTION_BYTES) {
            at = patch_function(patcher, &bounds, &reference);
        } else {
            act_on(patcher, &reference);
            at = reference.operand;
        }
    }
    if (patcher->writable_start)
        code_patch_end(patcher->table.object, patcher->writable_start, patcher->search_end);
}

/* Returns whether all code was searched. */
static bool patch_object(struct patcher *patcher)
{
    const struct object *object = patcher->table.object;
    bool is_whole = ARCH_PATCHES_GOT_CALLS && got_search_is_whole(&patcher->table);

    patcher->functions = object_functions(object);
    use_spare_bytes_for_shadows(patcher);
    for (size_t i = 0; i < object->header_count; i++) {
        const ElfW(Phdr) *segment = &object->headers[i];
        uintptr_t start = object->image.bias + segment->p_vaddr;
        if (segment->p_type != PT_LOAD || !(segment->p_flags & PF_X))
            continue;
        if (segment->p_flags & PF_R)
            patch_segment(patcher, start, start + segment->p_filesz, is_whole);
        else
            is_whole = false;
    }
    return is_whole;
}

void got_calls_open(struct object *object)
{
    const bool patches = ARCH_PATCHES_GOT_CALLS || ARCH_EARLY_BINDING_TAG != 0;
    const enum slot_kind patched_kind = ARCH_PATCHES_GOT_CALLS ? SLOT_ADDRESS : SLOT_BOUND_EARLY;

    code_patch_forget(object);
    for (enum slot_kind kind = SLOT_ADDRESS; kind <= SLOT_BOUND_EARLY; kind++) {
        struct patcher patcher = { 0 };
        if (!slot_table_read(object, kind, &patcher.table))
            continue;
        if (!patches || kind != patched_kind || !patch_object(&patcher))
            slot_table_assume_used(&patcher.table);
        slot_table_note(&patcher.table);
    }
}
