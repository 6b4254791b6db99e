#include "plan/patcher.h"

#include <string.h>

/* The list of patchable entries points at padding, so pointers to that do not count. */
static bool is_entered(const struct code_map *map, const struct routine *routine,
                       const struct window *window)
{
    uint64_t first = window->start + (window->start == routine->code.address);
    return code_map_any_marked(map, MARK_REACHED, first, window->end - first) ||
           (window->cost != ONLY_PADDING &&
            code_map_any_marked(map, MARK_POINTED, first, window->end - first));
}

static bool can_hop(const struct patcher *patcher, const struct routine *routine)
{
    uint64_t entry = routine->code.address, padding = entry - routine->padding_before_bytes;
    return routine->isa->short_jump_opcode &&
           routine->padding_before_bytes >= routine->isa->jump_bytes &&
           entry - routine->isa->jump_bytes >= patcher->patched_end &&
           !code_map_any_marked(patcher->map, MARK_REACHED, padding, entry - padding);
}

static const char *try_window(const struct patcher *patcher, const struct routine *routine,
                              bool by_hop, struct entry_patch *patch)
{
    struct code_span code = code_map_code_from(patcher->map, routine->code.address);
    const char *problem = entry_patch_make(routine->isa, &code, routine->code.size, by_hop, patch);
    if (!problem && patch->window.enters_kernel)
        return ENTRY_CANNOT_MOVE;
    return !problem && is_entered(patcher->map, routine, &patch->window) ? ENTRY_IS_REFERRED_TO
                                                                         : problem;
}

const char *patcher_add(struct patcher *patcher, const struct routine *routine,
                        struct planned_patch *planned)
{
    struct entry_patch full, hop, *patch = &full;
    const char *problem = try_window(patcher, routine, false, &full);
    /* A hop costs one more jump: less than a moved call, and safer than moving any code. */
    if (can_hop(patcher, routine) && !try_window(patcher, routine, true, &hop) &&
        (problem || hop.window.cost < full.window.cost))
        patch = &hop;
    else if (problem)
        return problem;

    struct plan_function *function = &planned->function;
    *function = patch->function;
    function->moved = block_append(&patcher->moved, &patch->moved) | routine->isa->mode_bit;
    memcpy(planned->original,
           code_map_code_from(patcher->map, function->entry + function->patch_at).bytes,
           function->patch_bytes);
    memcpy(planned->replacement, patch->replacement, function->patch_bytes);
    patcher->patched_end = patch->window.end;
    return NULL;
}
