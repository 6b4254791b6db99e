#include "plan/sweep.h"

/* The scratch registers that still hold what a function's entry, or a call, left there. */
struct leftovers {
    unsigned registers;
    bool from_call;
    uint64_t callee; /* 0 if unknown */
};

/* What one routine's instructions show between them. */
struct habits {
    bool calls, jumps_indirectly, uses_red_zone;
};

static void note_jump(struct code_map *map, struct routine *routine, uint64_t target)
{
    struct routine *whole = routine->facts & FACT_COLD ? code_map_routine_at(map, target) : routine;
    if (whole && whole->code.address == target && routine_belongs_to(routine, whole))
        whole->facts |= FACT_LOOPS_TO_ENTRY;
}

static void note_call(struct sweep *sweep, struct routine *routine, uint64_t target)
{
    struct code_map *map = sweep->map;
    if (target != routine->code.address && routine_holds(routine, target))
        routine->facts |= FACT_CALLS_OWN_INTERIOR;
    if (target - map->start < map->size)
        ARRAY_PUSH(sweep->calls,
                   (struct direct_call){ routine - map->routines.items, target - map->start });
}

void sweep_instruction(struct code_map *map, const struct instruction *instruction)
{
    if (instruction->flow == FLOW_CALL)
        code_map_mark(map, MARK_CALLED, instruction->target);
    code_map_mark(map, MARK_REACHED, instruction->target);
    /* Code that is read as data must stay as it is. */
    if (instruction->traits & TRAIT_ACCESSES_TARGET && instruction->target - map->start < map->size)
        for (unsigned i = 1; i < USUAL_ACCESS_BYTES; i++)
            code_map_mark(map, MARK_REACHED, instruction->target + i);
}

static inline void follow_leftovers(struct code_map *map, struct routine *routine,
                                    const struct instruction *instruction, struct leftovers *left)
{
    /* A call that does not return is followed by code that is reached from elsewhere. */
    if (left->from_call && left->registers &&
        code_map_marked(map, MARK_REACHED, instruction->address))
        left->registers = 0;
    if (instruction->reads & left->registers) {
        code_map_mark(map, left->from_call ? MARK_TRUSTED : MARK_READS_SCRATCH, left->callee);
        if (routine && left->from_call)
            routine->facts |= FACT_TRUSTS_CALLEES;
    }
    left->registers &= instruction_ends_flow(instruction) ? 0 : ~instruction->writes;
    if (instruction_calls(instruction))
        *left = (struct leftovers){ REGISTERS_SCRATCH, true,
                                    instruction->flow == FLOW_CALL ? instruction->target : 0 };
}

static void note_instruction(struct sweep *sweep, struct routine *routine,
                             const struct instruction *instruction, struct habits *habits)
{
    if (instruction_branches(instruction))
        note_jump(sweep->map, routine, instruction->target);
    else if (instruction->flow == FLOW_CALL)
        note_call(sweep, routine, instruction->target);
    habits->calls |= instruction->flow == FLOW_CALL;
    habits->jumps_indirectly |= instruction->flow == FLOW_INDIRECT_JUMP;
    habits->uses_red_zone |= instruction->traits & TRAIT_ACCESSES_STACK && instruction->offset < 0;
}

static void sweep_gap(struct code_map *map, const struct code_span *code)
{
    struct leftovers left = { 0 };
    struct instruction instruction;
    for (size_t at = 0; at < code->size; at += instruction.length) {
        if (!map->isa->decode(code, at, &instruction) || instruction.traits & TRAIT_PADDING)
            continue;
        follow_leftovers(map, NULL, &instruction, &left);
        if (instruction.target)
            sweep_instruction(map, &instruction);
    }
}

static void sweep_routine(struct sweep *sweep, struct routine *routine)
{
    struct leftovers left = { REGISTERS_SCRATCH, false, routine->code.address };
    struct habits habits = { 0 };
    const struct instructions *instructions = code_map_decode(sweep->map, routine);
    if (instructions->has_undecodable)
        routine->facts |= FACT_UNDECODABLE;
    ARRAY_EACH (instruction, *instructions) {
        follow_leftovers(sweep->map, routine, instruction, &left);
        if (instruction->target)
            sweep_instruction(sweep->map, instruction);
        note_instruction(sweep, routine, instruction, &habits);
    }
    if (habits.calls && habits.uses_red_zone)
        routine->facts |= FACT_TRUSTS_CALLEES;
    if (habits.jumps_indirectly)
        code_pointers_find_tables(sweep->map, routine, &sweep->tables);
}

void sweep_piece(struct sweep *sweep, struct piece *piece)
{
    if (!piece->is_swept && piece->routine)
        sweep_routine(sweep, piece->routine);
    else if (!piece->is_swept)
        sweep_gap(sweep->map, &piece->code);
    piece->is_swept = true;
}

void sweep_entry(struct code_map *map, const struct routine *routine)
{
    struct leftovers left = { REGISTERS_SCRATCH, false, routine->code.address };
    struct instruction instruction;
    for (size_t at = 0; at < routine->code.size && left.registers && !left.from_call;
         at += instruction.length) {
        bool is_valid = routine->isa->decode(&routine->code, at, &instruction);
        /* Where only padding is patched, the rest may be data. */
        if (routine->isa->patches_only_padding &&
            (!is_valid || (at == 0 && !(instruction.traits & TRAIT_PADDING))))
            return;
        if (is_valid && !(instruction.traits & TRAIT_PADDING))
            follow_leftovers(map, NULL, &instruction, &left);
    }
}

/* One callee may leave a value in a scratch register for the next to read. */
static void spread_trust(const struct sweep *sweep)
{
    struct code_map *map = sweep->map;
    ARRAY_EACH (call, sweep->calls)
        if (code_map_marked(map, MARK_READS_SCRATCH, map->start + call->callee_at))
            map->routines.items[call->caller].facts |= FACT_TRUSTS_CALLEES;
    ARRAY_EACH (call, sweep->calls)
        if (map->routines.items[call->caller].facts & FACT_TRUSTS_CALLEES)
            code_map_mark(map, MARK_TRUSTED, map->start + call->callee_at);
}

void sweep_finish(struct sweep *sweep)
{
    spread_trust(sweep);
    code_pointers_mark_tables(sweep->map, &sweep->tables);
    ARRAY_FREE(sweep->calls);
    ARRAY_FREE(sweep->tables);
}
