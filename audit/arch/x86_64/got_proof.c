/* Proves that bytes are an instruction by following control flow to them, so that neither the
   middle of another instruction nor data between instructions is ever taken for one. */
#include "arch/got_code.h"
#include "register_use.h"

enum {
    DISPLACEMENT_BYTES = 4,
    FIRST_WALK = 1,
    /* Keeps a function with thousands of loads from taking quadratic time. */
    MAX_STEPS_AFTER_LOAD = 2000,
};

struct walk {
    const struct got_function *function;
    uint32_t *pending; /* offsets still to decode */
    size_t pending_count;
    uint16_t *marks; /* for each byte, the last walk that found an instruction there */
    uint16_t number;
};

/* Returns false if the offset is outside the function. */
static bool visit(struct walk *walk, int64_t offset)
{
    if (offset < 0 || offset >= walk->function->bytes)
        return false;
    if (walk->marks[offset] != walk->number) {
        walk->marks[offset] = walk->number;
        walk->pending[walk->pending_count++] = offset;
    }
    return true;
}

/* A breakpoint hides the length of the instruction under it. */
static bool decode_at(const struct got_function *function, uint32_t offset,
                      struct x86_instruction *instruction)
{
    return function->code[offset] != X86_BREAKPOINT &&
           x86_decode(function->code + offset, function->bytes - offset, instruction);
}

/* Returns false if control may also go somewhere unknown. A callee is not such a place. */
static bool visit_successors(struct walk *walk, uint32_t offset,
                             const struct x86_instruction *instruction, enum flow flow)
{
    const uint8_t *code = walk->function->code + offset;
    switch (flow) {
    case FLOW_NEXT:
        return visit(walk, offset + instruction->length);
    case FLOW_CONDITIONAL: {
        bool falls_inside = visit(walk, offset + instruction->length);
        return visit(walk, offset + x86_target_offset(code, instruction)) && falls_inside;
    }
    case FLOW_JUMP:
        return visit(walk, offset + x86_target_offset(code, instruction));
    case FLOW_CALL:
    case FLOW_INDIRECT_CALL:
        /* A call that ends the function does not return. */
        visit(walk, offset + instruction->length);
        return true;
    default:
        return flow == FLOW_TRAP;
    }
}

/* Returns whether the function may have a jump table. */
static bool mark_reachable(struct walk *walk)
{
    const struct got_function *function = walk->function;
    bool has_jump_table = false;
    visit(walk, 0);
    for (size_t i = 0; i < function->landing_count; i++)
        visit(walk, function->landings[i].pad);
    while (walk->pending_count) {
        uint32_t offset = walk->pending[--walk->pending_count];
        struct x86_instruction instruction;
        if (!decode_at(function, offset, &instruction))
            continue;
        enum flow flow = x86_flow(function->code + offset, &instruction);
        has_jump_table |= flow == FLOW_INDIRECT_JUMP && !instruction.rip_at;
        visit_successors(walk, offset, &instruction, flow);
    }
    return has_jump_table;
}

/* Compilers put no data among a function's instructions. As a check that this one is theirs, it
   must decode from end to end. */
static void mark_all_if_regular(struct walk *walk)
{
    size_t count = 0;
    struct x86_instruction instruction;
    for (uint32_t offset = 0; offset < walk->function->bytes; offset += instruction.length) {
        if (!decode_at(walk->function, offset, &instruction))
            return;
        walk->pending[count++] = offset;
    }
    while (count)
        walk->marks[walk->pending[--count]] = walk->number;
}

/* Returns the offset of the instruction that ends with this RIP-relative operand, or -1 if there is
   none, or if the bytes also belong to another. */
static int64_t find_owner(const struct walk *walk, uint32_t operand, struct x86_instruction *owner)
{
    int64_t found = -1;
    uint32_t end = operand + DISPLACEMENT_BYTES;
    if (end > walk->function->bytes)
        return -1;
    uint32_t offset = operand < X86_MAX_INSTRUCTION_BYTES ? 0 : operand - X86_MAX_INSTRUCTION_BYTES;
    for (; offset < end; offset++) {
        struct x86_instruction instruction;
        if (!walk->marks[offset] || !decode_at(walk->function, offset, &instruction) ||
            offset + instruction.length <= operand)
            continue;
        if (found >= 0 || !instruction.rip_at || offset + instruction.rip_at != operand ||
            offset + instruction.length != end)
            return -1;
        found = offset;
        *owner = instruction;
    }
    return found;
}

static bool visit_landing_pad(struct walk *walk, uint32_t call_offset)
{
    const struct eh_landing *landings = walk->function->landings;
    size_t low = 0;
    size_t high = walk->function->landing_count;
    while (low < high) {
        size_t middle = (low + high) / 2;
        if (call_offset < landings[middle].start)
            high = middle;
        else if (call_offset >= landings[middle].end)
            low = middle + 1;
        else
            return visit(walk, landings[middle].pad);
    }
    return true;
}

/* clang and rustc load a slot once and call through the register many times. Follows every path
   from the load until the register is replaced. */
static enum got_use use_of_register(struct walk *walk, uint32_t after_load, unsigned number)
{
    if (walk->function->has_unknown_entries || walk->number == UINT16_MAX)
        return GOT_USE_ADDRESS;
    walk->number++;
    walk->pending_count = 0;
    bool is_called = false;
    bool is_contained = visit(walk, after_load);
    for (unsigned steps = 0; is_contained && walk->pending_count; steps++) {
        uint32_t offset = walk->pending[--walk->pending_count];
        const uint8_t *code = walk->function->code + offset;
        struct x86_instruction instruction;
        is_contained =
            steps < MAX_STEPS_AFTER_LOAD && decode_at(walk->function, offset, &instruction);
        if (!is_contained)
            break;
        enum register_use use = register_use(code, &instruction, number);
        is_called |= use == REGISTER_CALLED;
        if (use == REGISTER_REPLACED ||
            (use == REGISTER_CALLED && !register_is_callee_saved(number)))
            continue;
        enum flow flow = x86_flow(code, &instruction);
        is_contained = use != REGISTER_READ && visit_successors(walk, offset, &instruction, flow) &&
                       visit_landing_pad(walk, offset);
    }
    if (!is_called)
        return GOT_USE_ADDRESS;
    return is_contained ? GOT_USE_CALL : GOT_USE_UNPROVEN_CALL;
}

/* Returns false if no marked instruction owns the reference. */
static bool prove(struct walk *walk, struct got_reference *reference)
{
    struct x86_instruction instruction;
    int64_t offset =
        find_owner(walk, reference->operand - (uintptr_t)walk->function->code, &instruction);
    if (offset < 0)
        return false;

    const uint8_t *code = walk->function->code + offset;
    int number = register_loaded(code, &instruction);
    if (number >= 0)
        reference->use = use_of_register(walk, offset + instruction.length, number);
    else if (reference->use == GOT_USE_UNPROVEN_CALL && instruction.map == X86_MAP_PRIMARY)
        reference->use = GOT_USE_CALL;
    return true;
}

void arch_prove_got_references(const struct got_function *function,
                               struct got_reference *references, size_t count, void *scratch)
{
    struct walk walk = { .function = function, .pending = scratch, .number = FIRST_WALK };
    walk.marks = (uint16_t *)(walk.pending + function->bytes);
    __builtin_memset(walk.marks, 0, function->bytes * sizeof *walk.marks);

    bool may_hide_code = mark_reachable(&walk) || function->has_unknown_entries;
    for (size_t i = 0; i < count; i++) {
        if (!prove(&walk, &references[i]) && may_hide_code) {
            may_hide_code = false;
            mark_all_if_regular(&walk);
            prove(&walk, &references[i]);
        }
    }
}
