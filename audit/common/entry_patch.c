#include "entry_patch.h"

enum { SHORT_JUMP_BYTES = 2 };

static const char *move_instruction(const struct isa *isa, const struct instruction *instruction,
                                    struct entry_patch *patch)
{
    if (isa->patches_only_padding)
        return "it has no padding; on ARMv7, build with -fpatchable-function-entry=2";
    moved_set_origin(&patch->moved, instruction->address, 0);
    if (!isa->move(&patch->moved, instruction))
        return ENTRY_CANNOT_MOVE;
    patch->window.enters_kernel |= instruction->traits & TRAIT_ENTERS_KERNEL;
    patch->window.cost = instruction_calls(instruction) ? MOVES_CALL : MOVES_CODE;
    return NULL;
}

/* Grows the window to at least `bytes`. Past the end of the flow, only padding may follow. */
static const char *move_window(const struct isa *isa, const struct code_span *code,
                               size_t function_bytes, size_t bytes, struct entry_patch *patch)
{
    struct window *window = &patch->window;
    bool flows_on = true;
    struct instruction instruction;

    for (window->end = window->start; window->end < window->start + bytes;
         window->end += instruction.length) {
        size_t at = window->end - code->address;
        if (window->cost == MOVES_CALL)
            return "a call returns into its first bytes";
        if (at >= code->size || !isa->decode(code, at, &instruction))
            return ENTRY_IS_TOO_SHORT;
        bool idle = instruction.traits & TRAIT_PADDING && !(flows_on && instruction.flow);
        if (flows_on ? at >= function_bytes : !idle)
            return ENTRY_IS_TOO_SHORT;
        const char *problem = idle ? NULL : move_instruction(isa, &instruction, patch);
        if (problem)
            return problem;
        window->instruction_count += flows_on;
        flows_on &= !instruction_ends_flow(&instruction) && !instruction_calls(&instruction);
    }
    if (flows_on) {
        moved_set_origin(&patch->moved, window->end, 0);
        isa_append_jump(isa, &patch->moved, window->end);
    }
    return NULL;
}

static void write_replacement(const struct isa *isa, const struct code_span *code,
                              struct entry_patch *patch)
{
    const struct window *window = &patch->window;
    uint64_t start = window->by_hop ? code->address - isa->jump_bytes : window->start;
    uint64_t entry = code->address | isa->mode_bit;
    uint8_t *bytes = patch->replacement;
    size_t at = window->start - start;

    patch->function =
        (struct plan_function){ .entry = entry,
                                .patch_at = (int8_t)(start - entry),
                                .patch_bytes = window->end - start,
                                .flags = window->cost == MOVES_CALL ? PLAN_FORGES_RETURN : 0 };
    __builtin_memcpy(bytes, code->bytes + (int64_t)(start - code->address), at);
    __builtin_memset(bytes + at, isa->filler, window->end - window->start);
    if (window->new_landing_pad) {
        __builtin_memcpy(bytes + at, isa->landing_pad, sizeof isa->landing_pad);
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

const char *entry_patch_make(const struct isa *isa, const struct code_span *code, size_t bytes,
                             bool by_hop, struct entry_patch *patch)
{
    struct window *window = &patch->window;
    struct instruction first;

    *window = (struct window){ .start = code->address, .by_hop = by_hop };
    patch->moved.size = patch->moved.relocation_count = patch->moved.origin_count = 0;
    if (!isa->decode(&(struct code_span){ code->bytes, code->address, bytes }, 0, &first))
        return ENTRY_IS_TOO_SHORT;
    window->start += first.traits & TRAIT_LANDING_PAD ? first.length : 0;
    window->new_landing_pad = first.traits & TRAIT_ALSO_LANDING_PAD;

    size_t needed = (by_hop ? SHORT_JUMP_BYTES : isa->jump_bytes) +
                    (window->new_landing_pad ? sizeof isa->landing_pad : 0);
    const char *problem = move_window(isa, code, bytes, needed, patch);
    if (!problem)
        write_replacement(isa, code, patch);
    return problem;
}
