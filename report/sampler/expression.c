#include "sampler/expression.h"

#include <dwarf.h>
#include <limits.h>

enum { STACK_WORDS = 16, WORD_BITS = sizeof(uintptr_t) * CHAR_BIT };

struct stack {
    uintptr_t words[STACK_WORDS];
    size_t count;
    bool is_faulty;
};

static void push(struct stack *stack, uintptr_t word)
{
    if (stack->count < STACK_WORDS)
        stack->words[stack->count++] = word;
    else
        stack->is_faulty = true;
}

static uintptr_t pop(struct stack *stack)
{
    stack->is_faulty |= !stack->count;
    return stack->count ? stack->words[--stack->count] : 0;
}

static void push_register(struct stack *stack, const struct machine_state *state, uint64_t number,
                          uint64_t offset)
{
    if (number < MAX_REGISTERS)
        push(stack, state->registers.values[number] + offset);
    else
        stack->is_faulty = true;
}

static uintptr_t combine(struct stack *stack, unsigned operation)
{
    uintptr_t b = pop(stack), a = pop(stack);
    switch (operation) {
    case DW_OP_plus:
        return a + b;
    case DW_OP_minus:
        return a - b;
    case DW_OP_mul:
        return a * b;
    case DW_OP_and:
        return a & b;
    case DW_OP_or:
        return a | b;
    case DW_OP_xor:
        return a ^ b;
    case DW_OP_shl:
        return b < WORD_BITS ? a << b : 0;
    case DW_OP_shr:
        return b < WORD_BITS ? a >> b : 0;
    case DW_OP_eq:
        return a == b;
    case DW_OP_ne:
        return a != b;
    case DW_OP_lt:
        return (intptr_t)a < (intptr_t)b;
    case DW_OP_le:
        return (intptr_t)a <= (intptr_t)b;
    case DW_OP_gt:
        return (intptr_t)a > (intptr_t)b;
    case DW_OP_ge:
        return (intptr_t)a >= (intptr_t)b;
    case DW_OP_swap:
        push(stack, b);
        return a;
    case DW_OP_over:
        push(stack, a);
        push(stack, b);
        return a;
    default:
        stack->is_faulty = true;
        return 0;
    }
}

static void execute(struct stack *stack, const struct machine_state *state, const Dwarf_Op *op)
{
    uintptr_t word = 0;
    if (op->atom >= DW_OP_lit0 && op->atom <= DW_OP_lit31) {
        push(stack, op->atom - DW_OP_lit0);
    } else if (op->atom >= DW_OP_const1u && op->atom <= DW_OP_consts) {
        push(stack, op->number);
    } else if (op->atom >= DW_OP_breg0 && op->atom <= DW_OP_breg31) {
        push_register(stack, state, op->atom - DW_OP_breg0, op->number);
    } else if (op->atom == DW_OP_bregx || op->atom == DW_OP_regx) {
        push_register(stack, state, op->number, op->atom == DW_OP_bregx ? op->number2 : 0);
    } else if (op->atom == DW_OP_call_frame_cfa) {
        push(stack, state->frame_address);
    } else if (op->atom == DW_OP_plus_uconst) {
        push(stack, pop(stack) + op->number);
    } else if (op->atom == DW_OP_deref) {
        uintptr_t address = pop(stack);
        stack->is_faulty |= !state->read(state->memory, address, &word);
        push(stack, word);
    } else if (op->atom == DW_OP_dup) {
        word = pop(stack);
        push(stack, word);
        push(stack, word);
    } else if (op->atom == DW_OP_drop) {
        pop(stack);
    } else if (op->atom != DW_OP_stack_value) {
        push(stack, combine(stack, op->atom));
    }
}

bool expression_value(const struct machine_state *state, const Dwarf_Op *operations, size_t count,
                      uintptr_t *value)
{
    struct stack stack = { 0 };
    for (size_t i = 0; i < count && !stack.is_faulty; i++)
        execute(&stack, state, &operations[i]);
    *value = pop(&stack);
    return !stack.is_faulty;
}

bool expression_contents(const struct machine_state *state, const Dwarf_Op *operations,
                         size_t count, uintptr_t *value)
{
    if (!count || !expression_value(state, operations, count, value))
        return false;
    unsigned last = operations[count - 1].atom;
    return last == DW_OP_stack_value || last == DW_OP_regx ||
           state->read(state->memory, *value, value);
}
