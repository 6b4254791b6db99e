#include "plan/entry_patch.h"

#include <string.h>

enum { SHORT_JUMP_BYTES = 2 };

/* The instructions that a jump replaces. */
struct window {
    uint64_t start, end;
    bool by_hop;          /* a short jump leads to a full one in the padding before the function */
    bool new_landing_pad; /* goes first, for one that was moved */
    enum { ONLY_PADDING, MOVES_CODE, MOVES_CALL } cost;
};

static const char branches_in[] = "other code refers to its first bytes";
static const char too_short[] = "it is shorter than a jump";

static bool has_mark(const struct code_map *map, enum mark mark, uint64_t start, uint64_t end)
{
    for (uint64_t address = start; address < end; address++)
        if (code_map_marked(map, mark, address))
            return true;
    return false;
}

static const char *move_instruction(struct patcher *patcher, const struct isa *isa,
                                    const struct instruction *instruction, struct window *window)
{
    if (isa->patches_only_padding)
        return "it has no padding; on ARMv7, build with -fpatchable-function-entry=2";
    block_set_origin(&patcher->moved, instruction->address, 0);
    if (!isa->move(&patcher->moved, instruction))
        return "its first instructions cannot be moved";
    window->cost = instruction_calls(instruction) ? MOVES_CALL : MOVES_CODE;
    return NULL;
}

/* Grows the window to at least `bytes`. Past the end of the flow, only padding may follow. */
static const char *move_window(struct patcher *patcher, const struct routine *routine, size_t bytes,
                               struct window *window)
{
    const struct isa *isa = routine->isa;
    struct code_span code = code_map_code_from(patcher->map, window->start);
    bool flows_on = true;
    struct instruction instruction;
    for (window->end = window->start; window->end < window->start + bytes;
         window->end += instruction.length) {
        size_t at = window->end - window->start;
        if (window->cost == MOVES_CALL)
            return "a call returns into its first bytes";
        if (at >= code.size || !isa->decode(&code, at, &instruction))
            return too_short;
        bool idle = instruction.traits & TRAIT_PADDING && !(flows_on && instruction.flow);
        if (flows_on ? !routine_holds(routine, window->end) : !idle)
            return too_short;
        const char *problem = idle ? NULL : move_instruction(patcher, isa, &instruction, window);
        if (problem)
            return problem;
        flows_on &= !instruction_ends_flow(&instruction) && !instruction_calls(&instruction);
    }
    if (flows_on) {
        block_set_origin(&patcher->moved, window->end, 0);
        isa_append_jump(isa, &patcher->moved, window->end);
    }
    return NULL;
}

/* The list of patchable entries points at padding, so pointers to that do not count. */
static bool is_entered(const struct code_map *map, const struct routine *routine,
                       const struct window *window)
{
    uint64_t first = window->start + (window->start == routine->code.address);
    return has_mark(map, MARK_REACHED, first, window->end) ||
           (window->cost != ONLY_PADDING && has_mark(map, MARK_POINTED, first, window->end));
}

static bool can_hop(const struct patcher *patcher, const struct routine *routine)
{
    uint64_t entry = routine->code.address, padding = entry - routine->padding_before_bytes;
    return routine->isa->short_jump_opcode &&
           routine->padding_before_bytes >= routine->isa->jump_bytes &&
           entry - routine->isa->jump_bytes >= patcher->patched_end &&
           !has_mark(patcher->map, MARK_REACHED, padding, entry);
}

/* Leaves the moved code in the block only on success. */
static const char *try_window(struct patcher *patcher, const struct routine *routine, bool by_hop,
                              struct window *window)
{
    const struct isa *isa = routine->isa;
    struct instruction first;
    *window = (struct window){ .start = routine->code.address, .by_hop = by_hop };
    if (!isa->decode(&routine->code, 0, &first))
        return too_short;
    window->start += first.traits & TRAIT_LANDING_PAD ? first.length : 0;
    window->new_landing_pad = first.traits & TRAIT_ALSO_LANDING_PAD;

    size_t bytes = (by_hop ? SHORT_JUMP_BYTES : isa->jump_bytes) +
                   (window->new_landing_pad ? sizeof isa->landing_pad : 0);
    size_t moved_bytes = patcher->moved.code.count;
    const char *problem = move_window(patcher, routine, bytes, window);
    if (!problem && is_entered(patcher->map, routine, window))
        problem = branches_in;
    if (problem)
        block_truncate(&patcher->moved, moved_bytes);
    return problem;
}

/* A hop costs one more jump: less than a moved call, and safer than moving any code. */
static const char *choose_window(struct patcher *patcher, const struct routine *routine,
                                 struct window *window)
{
    size_t moved_bytes = patcher->moved.code.count;
    struct window hop;
    bool may_hop = can_hop(patcher, routine) && !try_window(patcher, routine, true, &hop);
    block_truncate(&patcher->moved, moved_bytes);
    const char *problem = try_window(patcher, routine, false, window);
    if (!may_hop || (!problem && window->cost <= hop.cost))
        return problem;
    block_truncate(&patcher->moved, moved_bytes);
    return try_window(patcher, routine, true, window);
}

static void write_replacement(const struct isa *isa, const struct window *window, uint64_t start,
                              struct entry_patch *patch)
{
    uint8_t *bytes = patch->replacement;
    size_t at = window->start - start;
    memcpy(bytes, patch->original, at);
    memset(bytes + at, isa->filler, window->end - window->start);
    if (window->new_landing_pad) {
        memcpy(bytes + at, isa->landing_pad, sizeof isa->landing_pad);
        at += sizeof isa->landing_pad;
    }
    if (window->by_hop) {
        bytes[at] = isa->short_jump_opcode;
        bytes[at + 1] = -(at + SHORT_JUMP_BYTES);
        at = 0;
    }
    if (window->by_hop || window->new_landing_pad)
        patch->function.stray_jump_at = (int8_t)(patch->function.patch_at + at);
    bytes[at] = isa->jump_opcode;
    patch->function.jump_at = at + isa->jump_bytes - PLAN_FIELD_BYTES;
    patch->function.jump_kind = isa->jump_kind;
}

const char *entry_patch_make(struct patcher *patcher, const struct routine *routine,
                             struct entry_patch *patch)
{
    const struct isa *isa = routine->isa;
    size_t moved_at = patcher->moved.code.count, relocation = patcher->moved.relocations.count;
    struct window window;
    const char *problem = choose_window(patcher, routine, &window);
    if (problem)
        return problem;

    uint64_t start = window.by_hop ? routine->code.address - isa->jump_bytes : window.start;
    uint64_t entry = routine->code.address | isa->mode_bit;
    patch->function =
        (struct plan_function){ .entry = entry,
                                .moved = moved_at | isa->mode_bit,
                                .patch_at = (int8_t)(start - entry),
                                .patch_bytes = window.end - start,
                                .flags = window.cost == MOVES_CALL ? PLAN_FORGES_RETURN : 0 };
    memcpy(patch->original, code_map_code_from(patcher->map, start).bytes, window.end - start);
    write_replacement(isa, &window, start, patch);
    for (; relocation < patcher->moved.relocations.count; relocation++) {
        const struct plan_relocation *moved = &patcher->moved.relocations.items[relocation];
        if (moved->kind == PLAN_X86_LIVE)
            patch->function.live_bytes |= ((1u << PLAN_FIELD_BYTES) - 1) << (moved->target - start);
    }
    patcher->patched_end = window.end;
    return NULL;
}
