/* One pass over the function, in the order of its bytes. Code that follows a jump or a return is
   taken to be in the state of the function's body, unless a branch led there before the frame was
   built. */
#include "guard/return_address.h"

#include "arch/arch.h"
#include "base/system.h"
#include "common/return_place.h"
#include "guard/return_address_arm.h"
#include "record/object.h"

#ifdef ARCH_DECODER

enum {
    MAX_PARTS = 16,
    MAX_EARLY_BRANCHES = 16,
    /* Without an unwind table, a longer branch is taken to leave the function. */
    UNBOUNDED_REACH_BYTES = 1024,
    MOVED_CODE_BYTES = 128,
    LEAVE_BYTES = 1,
};

struct state {
    int32_t depth; /* x86-64: the address is this far above the stack pointer */
    struct link_state link;
    bool has_frame_pointer;
    bool has_frame; /* a jump cannot be a tail call */
};

/* The function, its cold part, and the functions that it jumps to. */
struct search {
    struct part {
        uintptr_t address;
        struct state state;
        bool follows_moved_code;
    } parts[MAX_PARTS];
    size_t count;
};

struct walk {
    struct search *search;
    const struct object *object; /* NULL in moved code */
    struct code_span code;
    size_t last_start; /* no instruction starts above this; grows if there is no unwind table */
    bool is_bounded;
    bool is_at_entry;
    bool is_plt_entry; /* or other code that begins inside a function, with no frame */
    struct state state, body;
    uint32_t early_targets[MAX_EARLY_BRANCHES];
    size_t early_count;
    uintptr_t last_variable; /* which a jump through a register has most likely loaded */
};

static bool step_on_stack(struct state *state, const struct instruction *instruction)
{
    unsigned traits = instruction->traits;
    bool reads = (traits & TRAIT_ACCESSES_STACK && instruction->offset == state->depth) ||
                 (traits & TRAIT_ACCESSES_FRAME && state->has_frame_pointer &&
                  instruction->offset == RETURN_ADDRESS_BYTES);

    /* Deeper down, the register becomes an ordinary pointer to a local variable. */
    if (traits & TRAIT_SETS_FRAME)
        state->has_frame_pointer = state->depth == RETURN_ADDRESS_BYTES;
    state->depth = return_depth_after(state->depth, instruction);
    /* At an unknown depth, only `leave` and popping take the frame down. */
    state->has_frame = state->depth == UNKNOWN_DEPTH
                           ? state->has_frame && instruction->pushed_bytes >= 0 &&
                                 !(traits & TRAIT_LOSES_STACK && instruction->length == LEAVE_BYTES)
                           : state->depth > 0;
    state->has_frame |= instruction_calls(instruction);
    return reads;
}

static bool step_in_link(struct state *state, const struct instruction *instruction)
{
    state->has_frame_pointer |= instruction->traits & TRAIT_SETS_FRAME;
    if (instruction->traits & TRAIT_SAVES_LINK)
        state->has_frame = true;
    else if (instruction->writes & REGISTER_LINK)
        state->has_frame = instruction_calls(instruction);
    return link_state_step(&state->link, instruction, state->has_frame_pointer);
}

static void add_part(struct walk *walk, uintptr_t address)
{
    struct search *search = walk->search;

    for (size_t i = 0; i < search->count; i++)
        if (search->parts[i].address == address)
            return;
    if (search->count < MAX_PARTS)
        search->parts[search->count++] = (struct part){ address, walk->state, false };
}

static void note_branch(struct walk *walk, const struct instruction *branch)
{
    uintptr_t target = branch->target - walk->code.address;
    bool is_near = branch->target - branch->address < UNBOUNDED_REACH_BYTES &&
                   (branch->flow == FLOW_CONDITIONAL || walk->state.has_frame);

    if (!walk->is_bounded && is_near && target < walk->code.size)
        walk->last_start = MAXIMUM(walk->last_start, target);
    if (target > walk->last_start) {
        /* All branches that leave with the frame built go to the one cold part, except a PLT's
           jump to the loader. */
        const struct part *last = &walk->search->parts[walk->search->count - 1];
        if (!walk->state.has_frame || !walk->object ||
            !(last->state.has_frame || walk->is_plt_entry))
            add_part(walk, branch->target);
    } else if (walk->state.has_frame) {
        walk->body = walk->state;
    } else if (branch->target > branch->address) {
        walk->early_targets[walk->early_count++ % MAX_EARLY_BRANCHES] = target;
    }
}

/* Where a computed pointer leads is unknown. If that is to dlopen or its like, the module sees the
   call there, and gives the address back. */
static void note_jump_through_pointer(struct walk *walk)
{
    const ElfW(Phdr) *segment =
        walk->object ? object_segment_at(walk->object, walk->last_variable) : NULL;

    if (segment && segment->p_flags & PF_W && walk->last_variable % sizeof(uintptr_t) == 0)
        add_part(walk, load_relaxed((const uintptr_t *)walk->last_variable));
}

static bool is_early_target(const struct walk *walk, size_t at)
{
    for (size_t i = 0; i < MINIMUM(walk->early_count, (size_t)MAX_EARLY_BRANCHES); i++)
        if (walk->early_targets[i] == at)
            return true;
    return false;
}

static uintptr_t moved_call_return(const struct code_span *code, size_t at)
{
    struct instruction instruction;

    while (at < code->size && ARCH_DECODER(code, at, &instruction)) {
        if (instruction.traits & TRAIT_TAKES_ADDRESS)
            return instruction.target;
        at += instruction.length;
    }
    return 0;
}

static bool walk_code(struct walk *walk, size_t at)
{
    bool follows = true, is_straight = true;

    for (struct instruction instruction; at < walk->code.size; at += instruction.length) {
        if (at > walk->last_start && (walk->is_bounded || !follows))
            break;
        if (!ARCH_DECODER(&walk->code, at, &instruction) || instruction.traits & TRAIT_PADDING)
            continue;
        if (!follows)
            walk->state = is_early_target(walk, at) ? (struct state){ 0 } : walk->body;
        /* A moved call stores its own return address, and the function goes on from that. */
        if (!walk->object && instruction.flow == FLOW_CALL) {
            walk->state.has_frame = true;
            add_part(walk, moved_call_return(&walk->code, at));
            return false;
        }
        if ((ARCH_HAS_LINK_REGISTER ? step_in_link : step_on_stack)(&walk->state, &instruction))
            return true;
        if (instruction.traits & TRAIT_ACCESSES_TARGET)
            walk->last_variable = instruction.target;
        if (instruction_branches(&instruction))
            note_branch(walk, &instruction);
        else if (instruction.flow == FLOW_INDIRECT_JUMP && !walk->state.has_frame)
            note_jump_through_pointer(walk);
        else if (instruction.flow != FLOW_NEXT && walk->state.has_frame && !walk->body.has_frame)
            walk->body = walk->state;
        /* The cases of a switch follow. */
        if (instruction.flow == FLOW_INDIRECT_JUMP && walk->state.has_frame && !walk->is_bounded)
            walk->last_start = MAXIMUM(walk->last_start, UNBOUNDED_REACH_BYTES);
        follows = !instruction_ends_flow(&instruction);
        /* Nothing leads on from here. The rest of a patched function is its own stub's concern. */
        if (is_straight && instruction.flow == FLOW_JUMP && walk->is_at_entry &&
            instruction.target - walk->code.address > walk->last_start)
            break;
        is_straight &= instruction.flow == FLOW_NEXT;
    }
    return false;
}

/* Code may be execute-only. A stub of the module's lies in no object, and judges for itself. */
static bool find_code(struct walk *walk, uintptr_t address)
{
    struct image *image = image_at(address);
    const struct object *object = image ? object_of(image) : NULL;
    const ElfW(Phdr) *segment = object && object->map ? object_segment_at(object, address) : NULL;

    if (!segment || (~segment->p_flags & (PF_R | PF_X)) || !system_can_read((const void *)address))
        return false;
    walk->object = object;
    walk->code = (struct code_span){ (const uint8_t *)address, address,
                                     image->bias + segment->p_vaddr + segment->p_memsz - address };
    return true;
}

static bool walk_part(struct search *search, const struct part *part)
{
    struct walk walk = { .search = search };
    struct eh_function function;
    size_t at = 0;

    if (!find_code(&walk, part->address))
        return false;
    struct eh_index functions = object_functions(walk.object);
    bool has_table = eh_find_function(&functions, part->address, &function);
    bool is_inside = has_table && function.start != part->address;
    bool goes_on = (part->follows_moved_code && (is_inside || !has_table)) ||
                   (part->state.has_frame && (!has_table || function.is_fragment));

    if (goes_on)
        walk.state = walk.body = part->state;
    else if (part->state.has_frame)
        return false;
    walk.is_at_entry = !goes_on;
    walk.is_plt_entry = is_inside && !goes_on;
    if (has_table && !walk.is_plt_entry) {
        size_t before = part->address - function.start;
        walk.code = (struct code_span){ (const uint8_t *)function.start, function.start,
                                        MINIMUM(function.bytes, before + walk.code.size) };
        walk.last_start = walk.code.size - 1;
        walk.is_bounded = true;
        at = function.is_fragment ? 0 : before;
    }
    return walk_code(&walk, at);
}

static bool walk_moved_code(struct search *search, uintptr_t entry)
{
    struct walk walk = { .search = search,
                         .code = { (const uint8_t *)entry, entry, MOVED_CODE_BYTES } };
    bool reads = walk_code(&walk, 0);

    /* Its last jump leads back to the function. */
    search->parts[search->count - 1].follows_moved_code = true;
    return reads;
}

bool return_address_is_read(uintptr_t entry, bool is_moved)
{
    struct search search = { .parts = { { .address = entry } }, .count = 1 };

    if (is_moved && walk_moved_code(&search, entry))
        return true;
    for (size_t i = is_moved; i < search.count; i++)
        if (walk_part(&search, &search.parts[i]))
            return true;
    return false;
}

#else

bool return_address_is_read(uintptr_t entry, bool is_moved)
{
    return !is_moved && arm_copies_return_address(entry);
}

#endif
