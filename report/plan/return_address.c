#include "plan/return_address.h"

#include "base/index_map.h"
#include "common/return_place.h"
#include "plan/frame_rules.h"

enum { STACK_ALIGNMENT_BYTES = 16, MAX_TAIL_CALL_DEPTH = 64 };

enum verdict { JUDGED = 1 << 0, USES = 1 << 1, RETURNS = 1 << 2, CALLS_ASKEW = 1 << 3 };

/* Where the return address is before some instruction. */
struct state {
    int32_t depth; /* x86-64: this far above the stack pointer */
    struct link_state link;
    bool is_guessed; /* no branch was seen to lead here */
    bool is_set;
};

struct departure {
    uint64_t target;
    struct state state;
};

struct return_analysis {
    struct code_map *map;
    struct Dwarf_CFI_s *rules;
    uint8_t *verdicts; /* enum verdict, for each routine */
};

/* One function, with the other code that it jumps to. */
struct walk {
    struct return_analysis *analysis;
    const struct isa *isa;
    ARRAY(struct departure) departures;
    int32_t frame_depth; /* what the depth was when the frame pointer was set */
    bool has_frame;
    bool prefer_rules; /* over the depth that the walk has added up */
    bool calls_askew;  /* with a stack that is not aligned, if a call led here */
    bool uses, returns, unbalanced;
};

struct return_analysis *return_analysis_new(struct code_map *map)
{
    struct return_analysis *analysis = allocate(1, sizeof *analysis);
    *analysis = (struct return_analysis){ map, frame_rules_open(map->binary),
                                          allocate(map->routines.count + 1, 1) };
    return analysis;
}

void return_analysis_free(struct return_analysis *analysis)
{
    frame_rules_close(analysis->rules);
    free(analysis->verdicts);
    free(analysis);
}

static bool accesses_return_slot(const struct walk *walk, const struct instruction *instruction,
                                 const struct state *state)
{
    bool by_frame = instruction->traits & TRAIT_ACCESSES_FRAME;
    if (by_frame && (!walk->has_frame || instruction->offset <= 0))
        return false;
    bool guess = instruction->offset == (by_frame ? walk->frame_depth : state->depth);
    /* What looks like a frame pointer may be an ordinary pointer by now. */
    struct frame_rule rule;
    if (!(walk->prefer_rules || (guess && (by_frame || state->is_guessed))) ||
        !frame_rule_at(walk->analysis->rules, instruction->address, &rule))
        return guess;
    if (rule.dwarf_register ==
        (by_frame ? walk->isa->dwarf_frame_pointer : walk->isa->dwarf_stack_pointer))
        return instruction->offset == rule.offset - RETURN_ADDRESS_BYTES;
    return guess && by_frame && rule.dwarf_register != walk->isa->dwarf_stack_pointer;
}

static void step_on_stack(struct walk *walk, const struct instruction *instruction,
                          struct state *state)
{
    bool known = state->depth != UNKNOWN_DEPTH;
    if (instruction->traits & (TRAIT_ACCESSES_STACK | TRAIT_ACCESSES_FRAME))
        walk->uses |= accesses_return_slot(walk, instruction, state);
    if (instruction->traits & TRAIT_SETS_FRAME && !walk->has_frame) {
        walk->has_frame = true;
        walk->frame_depth = known ? state->depth : RETURN_ADDRESS_BYTES;
    }
    if (instruction_calls(instruction) && !state->is_guessed)
        walk->calls_askew |= known ? state->depth % STACK_ALIGNMENT_BYTES == 0 : !walk->has_frame;
    if (instruction->flow == FLOW_RETURN)
        walk->unbalanced |= known && state->depth != 0;
    state->depth = return_depth_after(state->depth, instruction);
}

static void step_in_link(struct walk *walk, const struct instruction *instruction,
                         struct state *state)
{
    walk->has_frame |= instruction->traits & TRAIT_SETS_FRAME;
    walk->uses |= link_state_step(&state->link, instruction, walk->has_frame);
}

static void step(struct walk *walk, const struct instruction *instruction, struct state *state)
{
    (walk->isa->has_link_register ? step_in_link : step_on_stack)(walk, instruction, state);
    walk->returns |= instruction->flow == FLOW_RETURN;
}

/* Goes through the code in order. Code that no earlier branch leads to, such as a switch's case,
   is taken to be in the state of the function's body. */
static void walk_code(struct walk *walk, const struct routine *routine, struct state state)
{
    const struct code_span *code = &routine->code;
    struct state *states = allocate(code->size + 1, sizeof *states);
    struct state body = state;
    const struct instructions *instructions = code_map_decode(walk->analysis->map, routine);
    size_t next_at = 0;
    ARRAY_EACH (instruction, *instructions) {
        /* A branch may lead to the padding before it. */
        for (; next_at <= instruction->address - code->address; next_at++)
            state = states[next_at].is_set ? states[next_at] : state;
        next_at += instruction->length - 1;
        step(walk, instruction, &state);

        uint64_t target_at = instruction->target - code->address;
        bool inside = target_at < code->size, branches = instruction_branches(instruction);
        if (branches && !inside)
            ARRAY_PUSH(walk->departures, (struct departure){ instruction->target, state });
        else if (branches && !states[target_at].is_set)
            states[target_at] = state;
        else if (inside && instruction->traits & TRAIT_ACCESSES_TARGET) /* a literal pool */
            states[target_at] = (struct state){ .depth = UNKNOWN_DEPTH,
                                                .link.is_overwritten = true,
                                                .is_set = true };

        if (instruction_calls(instruction) || (branches && inside))
            body = state;
        if (instruction_ends_flow(instruction)) {
            state = body;
            state.is_guessed = true;
        }
    }
    free(states);
}

/* For code with no bounds: as far as it runs without a jump. */
static void walk_run(struct walk *walk, const struct departure *departure)
{
    enum { MAX_RUN_BYTES = 1024 };
    struct code_span code = code_map_code_from(walk->analysis->map, departure->target);
    struct state state = departure->state;
    struct instruction instruction = { 0 };
    for (size_t at = 0;
         at < code.size && at < MAX_RUN_BYTES && !instruction_calls(&instruction) &&
         !instruction_ends_flow(&instruction) && walk->isa->decode(&code, at, &instruction);
         at += instruction.length)
        step(walk, &instruction, &state);
}

static unsigned judge(struct return_analysis *analysis, const struct routine *routine,
                      unsigned nesting);

static void follow_departures(struct walk *walk, unsigned nesting)
{
    struct index_map walked = { 0 }; /* cold parts, each with the state that it was entered in */
    /* Those that a cold part adds lead back, or are too rare to follow. */
    for (size_t i = 0, count = walk->departures.count; i < count && !walk->uses; i++) {
        struct departure departure = walk->departures.items[i];
        const struct routine *reached = code_map_routine_at(walk->analysis->map, departure.target);
        if (reached && reached->facts & FACT_COLD) {
            struct index_key key = { (uintptr_t)reached, (uint32_t)departure.state.depth,
                                     2 * departure.state.link.is_saved +
                                         departure.state.link.is_overwritten };
            if (index_map_intern(&walked, key, i) != i)
                continue;
            walk->prefer_rules = true;
            walk_code(walk, reached, departure.state);
            walk->prefer_rules = false;
        } else if (reached && reached->code.address == departure.target) {
            walk->uses |= judge(walk->analysis, reached, nesting + 1) & USES;
            walk->returns |= departure.state.depth == 0;
        } else if (!walk->isa->patches_only_padding) {
            walk_run(walk, &departure);
            walk->returns |= departure.state.depth == 0;
        }
    }
    index_map_free(&walked);
}

static unsigned judge(struct return_analysis *analysis, const struct routine *routine,
                      unsigned nesting)
{
    static const struct state entry = { .is_set = true };
    uint8_t *verdict = &analysis->verdicts[routine - analysis->map->routines.items];
    if (*verdict & JUDGED || nesting > MAX_TAIL_CALL_DEPTH)
        return *verdict;
    *verdict = JUDGED;

    struct walk walk = { .analysis = analysis, .isa = routine->isa };
    walk_code(&walk, routine, entry);
    bool unbalanced = walk.unbalanced;
    /* A loop that probes the stack, or a call that never returns, has put the sums off. While they
       work out they are believed instead: hand-written unwind tables can be wrong. */
    if (unbalanced) {
        ARRAY_FREE(walk.departures);
        walk = (struct walk){ .analysis = analysis, .isa = routine->isa, .prefer_rules = true };
        walk_code(&walk, routine, entry);
        walk.prefer_rules = false;
    }
    follow_departures(&walk, nesting);
    ARRAY_FREE(walk.departures);
    *verdict |= (walk.uses ? USES : 0) | (walk.returns && !unbalanced ? RETURNS : 0) |
                (walk.calls_askew ? CALLS_ASKEW : 0);
    return *verdict;
}

bool return_address_is_used(struct return_analysis *analysis, const struct routine *routine)
{
    return judge(analysis, routine, 0) & USES;
}

bool return_address_is_present(struct return_analysis *analysis, const struct routine *routine)
{
    const struct isa *isa = routine->isa;
    if (isa->patches_only_padding ||
        code_map_marked(analysis->map, MARK_CALLED, routine->code.address))
        return true;
    /* The code that starts or ends a coroutine is entered by a return, whatever its tables say. */
    unsigned verdict = judge(analysis, routine, 0);
    if ((verdict & (RETURNS | CALLS_ASKEW)) == CALLS_ASKEW)
        return false;
    struct frame_rule rule;
    if (!frame_rule_at(analysis->rules, routine->code.address, &rule))
        return verdict & RETURNS;
    return rule.has_caller && rule.dwarf_register == isa->dwarf_stack_pointer &&
           rule.offset == (isa->has_link_register ? 0 : RETURN_ADDRESS_BYTES);
}
