#include "patch/entry_proof.h"

#include "arch/patching.h"

enum {
    NEIGHBOURHOOD_BYTES = 2048,
    MOST_PROLOGUE_INSTRUCTIONS = 12,
    MOST_TABLE_BYTES = 16 << 10,
    RUN_UP_BYTES = 128,
};

/* By object and ELF address. They hold for every load of the file. */
struct mark {
    struct trie_node node;
    bool is_moved_target; /* of a branch that a patch has replaced */
    int8_t stray_jump_at; /* as in struct plan_function */
};

static struct trie_node *marks;

static const struct mark *mark_at(const struct object *object, uintptr_t address)
{
    return trie_find(&marks, object, address - object->image.bias);
}

static struct mark *new_mark(const struct object *object, uintptr_t address)
{
    static struct mark unkept;
    struct mark *mark = trie_intern(&marks, object, address - object->image.bias, sizeof *mark);

    return mark ? mark : &unkept;
}

void entry_proof_remember(const struct loaded_function *function, const struct entry_patch *patch)
{
    int8_t stray = patch->function.stray_jump_at;

    if (stray)
        new_mark(function->object, function->entry + stray)->stray_jump_at = stray;
    for (unsigned i = 0; i < patch->moved.relocation_count; i++) {
        const struct plan_relocation *moved = &patch->moved.relocations[i];
        if (moved->target - function->entry > function->bytes &&
            moved->kind == function->isa->jump_kind)
            new_mark(function->object, moved->target)->is_moved_target = true;
    }
}

uintptr_t entry_proof_stray_jump(const struct object *object, uintptr_t address)
{
    const struct mark *mark = mark_at(object, address);

    return mark && mark->stray_jump_at ? address - mark->stray_jump_at : 0;
}

static bool decode_at(const struct loaded_function *function, uintptr_t address,
                      struct instruction *instruction)
{
    struct code_span code = { (const uint8_t *)address, address, function->code_end - address };

    *instruction = (struct instruction){ .length = 1 };
    return address >= function->code_start && address < function->code_end &&
           function->isa->decode(&code, 0, instruction);
}

/* The function or cold part that holds an address in the same segment. */
static bool find_code(const struct loaded_function *function, uintptr_t address,
                      struct eh_function *found)
{
    struct eh_index index = object_functions(function->object);

    return eh_find_function(&index, address, found) && found->start >= function->code_start &&
           found->start < function->code_end && found->bytes <= function->code_end - found->start;
}

/* Where to start decoding so as to be in step at an address. x86 code that is entered in the middle
   of an instruction falls into step within a few more. */
static uintptr_t run_up_to(const struct loaded_function *function, uintptr_t address)
{
    uintptr_t start = MAXIMUM(address - RUN_UP_BYTES, function->code_start);

    return function->entry - start <= address - start ? function->entry : start;
}

/* Whether the instruction that holds an address refers to [low, high). True if there is no telling.
 */
static bool may_refer(const struct loaded_function *function, uintptr_t address, uintptr_t low,
                      uintptr_t high)
{
    struct instruction instruction;

    for (uintptr_t at = run_up_to(function, address);; at += instruction.length) {
        bool is_known = decode_at(function, at, &instruction);
        if (at + instruction.length > address)
            return !is_known || instruction.target - low < high - low;
    }
}

uintptr_t entry_proof_find_branch(const struct loaded_function *function, uintptr_t from,
                                  uintptr_t to, uintptr_t low, uintptr_t high)
{
    from = MAXIMUM(from, function->code_start);
    to = MINIMUM(to, function->code_end);
    while ((from = arch_find_branch(function->isa, from, to, low, high)) &&
           !may_refer(function, from, low, high))
        from++;
    return from;
}

static bool is_entered_nearby(const struct loaded_function *function, uintptr_t low, uintptr_t high)
{
    for (uintptr_t address = low; address < high; address++)
        if (mark_at(function->object, address))
            return true;
    return entry_proof_find_branch(
        function, function->entry - NEIGHBOURHOOD_BYTES,
        function->entry + MAXIMUM(function->bytes, (size_t)NEIGHBOURHOOD_BYTES), low, high);
}

static bool builds_frame(const struct instruction *instruction)
{
    return instruction->pushed_bytes > 0 ||
           instruction->traits & (TRAIT_SAVES_LINK | TRAIT_ALSO_LANDING_PAD);
}

/* The end of the last instruction that builds the frame before any branch; 0 if none does.
   Compilers do not jump back before it, since the frame would be built twice. */
static uintptr_t prologue_end(const struct loaded_function *function, const struct window *window)
{
    struct instruction instruction;
    uintptr_t at = window->start, end = 0;

    for (int i = 0; i < MOST_PROLOGUE_INSTRUCTIONS && end < window->end &&
                    decode_at(function, at, &instruction) && instruction.flow == FLOW_NEXT;
         i++) {
        at += instruction.length;
        end = builds_frame(&instruction) ? at : end;
    }
    return end;
}

/* A table holds addresses, or distances from itself. Its end is where they leave the code. */
static bool table_leads_to(const struct loaded_function *function, uintptr_t table, uintptr_t low,
                           uintptr_t high)
{
    const ElfW(Phdr) *segment = object_segment_at(function->object, table);

    if (!segment || !(segment->p_flags & PF_R) || table % sizeof(int32_t))
        return false;
    uintptr_t end = function->object->image.bias + segment->p_vaddr + segment->p_memsz;
    end = MINIMUM(end, table + MOST_TABLE_BYTES);
    for (size_t bytes = sizeof(int32_t); bytes <= sizeof(uintptr_t); bytes *= 2) {
        for (uintptr_t at = table; at % bytes == 0 && at + bytes <= end; at += bytes) {
            uintptr_t target =
                bytes == sizeof(int32_t) ? table + *(const int32_t *)at : *(const uintptr_t *)at;
            if (target - low < high - low)
                return true;
            if (target < function->code_start || target >= function->code_end)
                break;
        }
    }
    return false;
}

static bool any_table_leads_to(const struct loaded_function *function, uintptr_t low,
                               uintptr_t high)
{
    struct instruction instruction;

    for (uintptr_t at = function->entry;
         at < function->entry + function->bytes && decode_at(function, at, &instruction);
         at += instruction.length)
        if ((instruction.traits & TRAIT_TAKES_ADDRESS &&
             table_leads_to(function, instruction.target, low, high)) ||
            (instruction.traits & TRAIT_READS_TABLE &&
             table_leads_to(function, instruction.offset, low, high)))
            return true;
    return false;
}

/* Decodes the whole function, to find its cold part and its jump tables. */
static const char *search_far_ways_in(const struct loaded_function *function, uintptr_t low,
                                      uintptr_t high)
{
    struct instruction instruction;
    struct eh_function searched = { 0 };
    bool jumps_indirectly = false;

    for (uintptr_t at = function->entry; at < function->entry + function->bytes;
         at += instruction.length) {
        if (!decode_at(function, at, &instruction))
            return ENTRY_IS_UNDECODABLE;
        uintptr_t target = instruction.target;
        jumps_indirectly |= instruction.flow == FLOW_INDIRECT_JUMP;
        if (target - low < high - low)
            return ENTRY_IS_REFERRED_TO;
        /* A cold part cannot be told from a function that is jumped to, so both are searched. */
        if (instruction_branches(&instruction) && target - function->entry >= function->bytes &&
            target - searched.start >= searched.bytes && find_code(function, target, &searched) &&
            entry_proof_find_branch(function, searched.start, searched.start + searched.bytes, low,
                                    high))
            return ENTRY_IS_REFERRED_TO;
    }
    return jumps_indirectly && any_table_leads_to(function, low, high) ? ENTRY_IS_REFERRED_TO
                                                                       : NULL;
}

/* Each turn of such a loop would count as a call. */
static bool loops_to_entry(const struct loaded_function *function)
{
    struct instruction branch;

    for (uintptr_t at = function->entry;
         (at = entry_proof_find_branch(function, at, function->entry + function->bytes,
                                       function->entry, function->entry + 1));
         at++)
        if (!decode_at(function, at, &branch) || !instruction_calls(&branch))
            return true;
    return false;
}

const char *entry_proof_obstacle(const struct loaded_function *function,
                                 const struct entry_patch *patch)
{
    const struct window *window = &patch->window;
    /* Only a branch could lead to [low, high). */
    uintptr_t low = window->start + (window->start == function->entry), high = window->end;
    uintptr_t end = function->entry + function->bytes, frame_built = prologue_end(function, window);
    struct eh_function next;
    struct instruction first;

    if (high > end && find_code(function, high - 1, &next) && next.start >= end)
        return ENTRY_IS_TOO_SHORT;
    if (!frame_built && loops_to_entry(function))
        return ENTRY_IS_LOOP;
    if (window->instruction_count == 1 && high <= end) {
        bool follows_pad = low == window->start;
        return follows_pad && entry_proof_find_branch(function, function->entry, end, low, high)
                   ? ENTRY_IS_LOOP
                   : NULL;
    }
    /* A neighbour could come in after a push only with the same frame. */
    bool is_private =
        high <= end && decode_at(function, window->start, &first) && builds_frame(&first);
    if (is_private ? entry_proof_find_branch(function, function->entry, end, low, high) != 0
                   : is_entered_nearby(function, low, high))
        return ENTRY_IS_REFERRED_TO;
    return frame_built < high ? search_far_ways_in(function, low, high) : NULL;
}

/* The code before must not run on into the padding, and no other patch may have taken that. */
bool entry_proof_can_hop(const struct loaded_function *function)
{
    uintptr_t jump = function->entry - function->isa->jump_bytes, at, padding = function->entry;
    struct eh_function owner;
    struct instruction instruction;
    bool runs_on = true;

    if (!function->isa->short_jump_opcode)
        return false;
    for (at = run_up_to(function, function->entry - 1); at < function->entry;
         at += instruction.length) {
        bool is_known = decode_at(function, at, &instruction);
        if (instruction.traits & TRAIT_PADDING)
            continue;
        padding = at + instruction.length;
        runs_on =
            !is_known || !(instruction_ends_flow(&instruction) || instruction_calls(&instruction));
    }
    return !runs_on && at == function->entry && padding <= jump &&
           !find_code(function, jump, &owner) &&
           !is_entered_nearby(function, padding, function->entry);
}
