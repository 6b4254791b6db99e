#include "sampler/unwind.h"

#include "sampler/expression.h"

#include <string.h>

enum { MAX_FRAMES = 1024 };

struct memory {
    struct space *space;
    const struct event *event;
};

static bool read_word(void *context, uintptr_t address, uintptr_t *word)
{
    const struct memory *memory = context;
    const struct event_sample *sample = &memory->event->sample;
    uintptr_t offset = address - sample->registers.values[registers_native()->sp];
    if (offset >= sample->stack_bytes || sample->stack_bytes - offset < sizeof *word)
        return space_read_module(memory->space, (pid_t)memory->event->tid, address, word);
    memcpy(word, sample->stack + offset, sizeof *word);
    return true;
}

static bool step_by_rule(const struct register_set *set, struct machine_state *state,
                         const struct unwind_rule *rule)
{
    const struct register_rule *frame = &rule->frame_address;
    if (!frame->operations)
        state->frame_address = state->registers.values[frame->number] + frame->offset;
    else if (!expression_value(state, frame->operations, frame->count, &state->frame_address))
        return false;
    struct registers caller = state->registers;
    caller.values[set->sp] = state->frame_address;
    ARRAY_EACH (saved, rule->registers) {
        uintptr_t value;
        /* In an epilogue, a register that is restored already lies below the copy of the stack. */
        if (saved->operations
                ? expression_contents(state, saved->operations, saved->count, &value)
                : read_word(state->memory, state->frame_address + saved->offset, &value))
            caller.values[saved->number] = value;
        else if (saved->number == rule->return_register)
            return false;
    }
    caller.values[set->pc] = caller.values[rule->return_register];
    state->registers = caller;
    return true;
}

static bool step_by_frame_pointer(const struct register_set *set, struct machine_state *state)
{
    uintptr_t *values = state->registers.values, frame = values[set->fp];
    if (frame < values[set->sp])
        return false;
    values[set->sp] = frame + 2 * sizeof frame;
    return state->read(state->memory, frame, &values[set->fp]) &&
           state->read(state->memory, frame + sizeof frame, &values[set->pc]);
}

void unwind(struct space *space, struct code_files *files, const struct event *sample,
            struct backtrace *backtrace)
{
    const struct register_set *set = registers_native();
    struct memory memory = { space, sample };
    struct machine_state state = { sample->sample.registers, 0, read_word, &memory };
    uintptr_t *pc = &state.registers.values[set->pc];
    struct code code = space_code_at(space, files, *pc);
    backtrace->frames.count = 0;
    backtrace->is_complete = false;
    do {
        ARRAY_PUSH(backtrace->frames, code);
        const struct unwind_rule *rule =
            code.kind == IN_FILE ? code_file_rule(code.file, code.address) : NULL;
        /* The loader's entry point, which runs the constructors, has no table. */
        if (rule ? rule->is_outermost : code.file && code.file->role == CODE_LOADER) {
            backtrace->is_complete = true;
            return;
        }
        if (!(rule ? step_by_rule(set, &state, rule) : step_by_frame_pointer(set, &state)))
            return;
        *pc &= set->code_bits;
        backtrace->is_complete = rule && !*pc;
        code = space_code_at(space, files, *pc - !(rule && rule->is_signal_frame));
    } while (code.kind != IN_NOTHING && backtrace->frames.count < MAX_FRAMES);
}
