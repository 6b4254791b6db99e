/* Decoding all of a large library takes half a second. So on x86-64 the rest of its code is only
   searched for bytes that might refer to a chosen routine, and decoded where there are some. */
#include "plan/survey.h"

#include "common/entry_patch.h"
#include "plan/x86_search.h"

void survey_begin(struct sweep *sweep, struct code_map *map)
{
    *sweep = (struct sweep){ .map = map };
    ARRAY_EACH (routine, map->routines)
        code_map_mark(map, MARK_REACHED, routine->code.address);
}

/* Returns how much padding ends the code. `last` has no bytes if it is all padding. */
static size_t final_padding_bytes(const struct code_span *code, struct instruction *last)
{
    size_t padding_at = 0;
    last->bytes = NULL;
    for (size_t distance = 16, start = code->size; start && !last->bytes; distance *= 4) {
        start = x86_search_boundary(code, code->size > distance ? code->size - distance : 0);
        struct instruction instruction;
        for (size_t at = start; at < code->size; at += instruction.length) {
            instruction_decode_x86_64(code, at, &instruction);
            if (!(instruction.traits & TRAIT_PADDING)) {
                *last = instruction;
                last->bytes = code->bytes + at;
                padding_at = at + instruction.length;
            }
        }
    }
    return code->size - padding_at;
}

/* A routine that ends in a call is known to end there. Stripped code may go on. */
static size_t unreached_padding_before(const struct code_map *map, const struct piece *piece)
{
    const struct piece *gap = piece - 1, *previous = gap > map->pieces.items ? gap - 1 : NULL;
    struct instruction last;
    size_t bytes = final_padding_bytes(&gap->code, &last);
    if (bytes < isa_x86_64.jump_bytes)
        return 0;
    if (last.bytes)
        return instruction_ends_flow(&last) ? bytes : 0;
    if (!previous || !previous->routine)
        return 0;
    final_padding_bytes(&previous->code, &last);
    return last.bytes && (instruction_ends_flow(&last) || instruction_calls(&last)) ? bytes : 0;
}

/* Marks every byte that a patch of either kind might replace. */
static void watch_entry(struct code_map *map, const struct routine *routine)
{
    uint64_t entry = routine->code.address;
    struct code_span code = code_map_code_from(map, entry);
    struct entry_patch patch;
    entry_patch_make(routine->isa, &code, routine->code.size, false, &patch);
    for (uint64_t address = entry - routine->padding_before_bytes;
         address <= entry || address < patch.window.end; address++)
        code_map_mark(map, MARK_WATCHED, address);
}

void survey_choose(struct sweep *sweep, struct routine *routine)
{
    struct code_map *map = sweep->map;
    if (!routine->piece || routine->isa->patches_only_padding)
        return;
    struct piece *piece = &map->pieces.items[routine->piece];
    if (routine->isa == &isa_x86_64) {
        routine->padding_before_bytes = unreached_padding_before(map, piece);
        watch_entry(map, routine);
    }
    /* The previous routine's jump tables may lead into the padding. */
    if (routine->padding_before_bytes && routine->piece >= 2 && piece[-2].routine)
        sweep_piece(sweep, &piece[-2]);
    sweep_piece(sweep, piece);
}

static bool may_read_flags_first(const struct code_span *code, size_t at)
{
    for (struct instruction instruction; at < code->size; at += instruction.length) {
        instruction_decode_x86_64(code, at, &instruction);
        if (instruction.traits & TRAIT_PADDING)
            continue;
        if (instruction.reads)
            return true;
        if (instruction.writes || instruction_ends_flow(&instruction) ||
            instruction_calls(&instruction))
            break;
    }
    return false;
}

static void sweep_instruction_holding(struct code_map *map, const struct code_span *code, size_t at)
{
    struct instruction instruction = { 0 };
    size_t next = x86_search_boundary(code, at);
    for (; next <= at; next += instruction.length)
        instruction_decode_x86_64(code, next, &instruction);
    if (instruction.target)
        sweep_instruction(map, &instruction);
}

/* Any part of a routine may show that it trusts its callees. Stripped code has no bounds, so only
   what follows a call counts there. */
static void search_piece(struct sweep *sweep, struct piece *piece, struct x86_suspects *suspects)
{
    struct code_map *map = sweep->map;
    x86_search_suspects(map, &piece->code, suspects);
    ARRAY_EACH (suspect, *suspects) {
        bool calls = suspect->kind == SUSPECT_CALL;
        if (piece->routine ||
            (calls && may_read_flags_first(&piece->code, suspect->field_at + sizeof(int32_t)))) {
            sweep_piece(sweep, piece);
            return;
        }
        if (suspect->kind == SUSPECT_OPERAND ||
            !code_map_marked(map, calls ? MARK_CALLED : MARK_REACHED, suspect->target))
            sweep_instruction_holding(map, &piece->code, suspect->field_at - 1);
    }
}

void survey_finish(struct sweep *sweep)
{
    struct code_map *map = sweep->map;
    struct x86_suspects suspects = { 0 };
    ARRAY_EACH (piece, map->pieces) {
        /* A cold part's jump tables may lead into its function. */
        bool is_cold = piece->routine && piece->routine->facts & FACT_COLD;
        if (!piece->is_swept && map->isa == &isa_x86_64 && !is_cold)
            search_piece(sweep, piece, &suspects);
        else if (!map->isa->patches_only_padding)
            sweep_piece(sweep, piece);
        if (piece->routine && !piece->is_swept)
            sweep_entry(map, piece->routine);
    }
    ARRAY_FREE(suspects);
    sweep_finish(sweep);
    if (!map->isa->patches_only_padding)
        code_pointers_mark_data(map);
}
