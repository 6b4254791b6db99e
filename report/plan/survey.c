#include "plan/survey.h"

#include "plan/code_pointers.h"

struct call {
    uint32_t caller;    /* a routine's index */
    uint32_t callee_at; /* from the map's start */
};

struct survey {
    struct code_map *map;
    const struct isa *isa; /* for code that no symbol covers */
    ARRAY(struct call) calls;
    struct owned_tables tables;
    uint32_t padding_bytes; /* just behind the sweep */
    bool falls_through;     /* into that padding */
};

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

static void note_call(struct survey *survey, struct routine *routine, uint64_t target)
{
    struct code_map *map = survey->map;
    if (target != routine->code.address && routine_holds(routine, target))
        routine->facts |= FACT_CALLS_OWN_INTERIOR;
    if (target - map->start < map->size)
        ARRAY_PUSH(survey->calls,
                   (struct call){ routine - map->routines.items, target - map->start });
}

static void mark_target(struct code_map *map, const struct instruction *instruction)
{
    enum { USUAL_ACCESS_BYTES = 8 };
    if (instruction->flow == FLOW_CALL)
        code_map_mark(map, MARK_CALLED, instruction->target);
    code_map_mark(map, MARK_REACHED, instruction->target);
    /* Code that is read as data must stay as it is. */
    if (instruction->traits & TRAIT_ACCESSES_TARGET && instruction->target - map->start < map->size)
        for (unsigned i = 1; i < USUAL_ACCESS_BYTES; i++)
            code_map_mark(map, MARK_REACHED, instruction->target + i);
}

static void follow_leftovers(struct code_map *map, struct routine *routine,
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

static void note_instruction(struct survey *survey, struct routine *routine,
                             const struct instruction *instruction, struct habits *habits)
{
    if (instruction_branches(instruction))
        note_jump(survey->map, routine, instruction->target);
    else if (instruction->flow == FLOW_CALL)
        note_call(survey, routine, instruction->target);
    habits->calls |= instruction->flow == FLOW_CALL;
    habits->jumps_indirectly |= instruction->flow == FLOW_INDIRECT_JUMP;
    habits->uses_red_zone |= instruction->traits & TRAIT_ACCESSES_STACK && instruction->offset < 0;
}

/* `routine` is NULL for code between routines: padding, or functions that were stripped. */
static void sweep(struct survey *survey, const struct code_span *code, struct routine *routine)
{
    struct leftovers left = { routine ? REGISTERS_SCRATCH : 0, false, code->address };
    struct habits habits = { 0 };
    struct instruction instruction;
    bool ends_with_call = false;
    for (size_t at = 0; at < code->size; at += instruction.length) {
        if (!survey->isa->decode(code, at, &instruction) && routine)
            routine->facts |= FACT_UNDECODABLE;
        if (instruction.traits & TRAIT_PADDING) {
            survey->padding_bytes += instruction.length;
            continue;
        }
        survey->padding_bytes = 0;
        survey->falls_through = !instruction_ends_flow(&instruction);
        ends_with_call = instruction_calls(&instruction);
        follow_leftovers(survey->map, routine, &instruction, &left);
        if (instruction.target)
            mark_target(survey->map, &instruction);
        if (routine)
            note_instruction(survey, routine, &instruction, &habits);
    }
    if (!routine)
        return;
    survey->padding_bytes = 0;
    survey->falls_through &= !ends_with_call;
    if (habits.calls && habits.uses_red_zone)
        routine->facts |= FACT_TRUSTS_CALLEES;
    if (habits.jumps_indirectly)
        code_pointers_find_tables(routine, &survey->tables);
}

/* Returns the first routine that lies beyond the section. */
static size_t sweep_section(struct survey *survey, const struct code_span *section, size_t index)
{
    size_t done = 0;
    survey->padding_bytes = 0;
    survey->falls_through = true;
    for (; index < survey->map->routines.count; index++) {
        struct routine *routine = &survey->map->routines.items[index];
        if (routine->code.address >= section->address + section->size)
            break;
        if (!routine->code.size || routine->facts & FACT_NESTED)
            continue;
        size_t start = routine->code.address - section->address;
        sweep(survey,
              &(struct code_span){ section->bytes + done, section->address + done, start - done },
              NULL);
        routine->padding_before_bytes = survey->falls_through ? 0 : survey->padding_bytes;
        sweep(survey, &routine->code, routine);
        done = start + routine->code.size;
    }
    sweep(
        survey,
        &(struct code_span){ section->bytes + done, section->address + done, section->size - done },
        NULL);
    return index;
}

/* One callee may leave a value in a scratch register for the next to read. */
static void spread_trust(const struct survey *survey)
{
    struct code_map *map = survey->map;
    ARRAY_EACH (call, survey->calls)
        if (code_map_marked(map, MARK_READS_SCRATCH, map->start + call->callee_at))
            map->routines.items[call->caller].facts |= FACT_TRUSTS_CALLEES;
    ARRAY_EACH (call, survey->calls)
        if (map->routines.items[call->caller].facts & FACT_TRUSTS_CALLEES)
            code_map_mark(map, MARK_TRUSTED, map->start + call->callee_at);
}

/* Nothing branches into a compiler's padding, so only the entry's own needs are of interest. */
static void sweep_padded_entry(struct code_map *map, struct routine *routine)
{
    struct leftovers left = { REGISTERS_SCRATCH, false, routine->code.address };
    struct instruction instruction;
    for (size_t at = 0; left.registers && !left.from_call; at += instruction.length) {
        if (at >= routine->code.size || !routine->isa->decode(&routine->code, at, &instruction) ||
            (at == 0 && !(instruction.traits & TRAIT_PADDING)))
            return;
        follow_leftovers(map, routine, &instruction, &left);
    }
}

void survey_object(struct code_map *map)
{
    struct survey survey = { .map = map, .isa = isa_for(binary_machine(map->binary), false) };
    ARRAY_EACH (routine, map->routines) {
        code_map_mark(map, MARK_REACHED, routine->code.address);
        if (survey.isa->patches_only_padding)
            sweep_padded_entry(map, routine);
    }
    if (survey.isa->patches_only_padding)
        return;

    size_t next_routine = 0;
    ARRAY_EACH (section, map->sections)
        next_routine = sweep_section(&survey, section, next_routine);
    spread_trust(&survey);
    code_pointers_mark_tables(map, &survey.tables);
    code_pointers_mark_data(map);
    ARRAY_FREE(survey.calls);
    ARRAY_FREE(survey.tables);
}
