#include "isa.h"

#include "aarch64_fields.h"

static void load_address(struct moved_code *moved, unsigned destination, uint64_t address)
{
    moved_append_field(moved, 0x90000000 | destination, PLAN_A64_PAGE, address);
    moved_append_word(moved,
                      0x91000000 | (address & 0xfff) << 10 | destination << RN | destination);
}

static bool move_literal_load(struct moved_code *moved, uint32_t word, uint64_t target)
{
    static const uint32_t loads[] = { 0xb9400000, 0xf9400000, 0xb9800000 }; /* w, x, ldrsw */
    unsigned size = bit_field(word, 30, 2), destination = bit_field(word, RD, 5);
    if (bit_field(word, 26, 1) || size >= sizeof loads / sizeof *loads || destination == SP)
        return false;
    load_address(moved, destination, target);
    moved_append_word(moved, loads[size] | destination << RN | destination);
    return true;
}

/* Its reach is short, so it hops over the way on to a full jump. */
static void move_conditional(struct moved_code *moved, uint32_t word, uint64_t target)
{
    uint32_t distance_mask = is_test_branch(word) ? 0x3fff << 5 : 0x7ffff << 5;
    moved_append_word(moved, (word & ~distance_mask) | 2 << 5);
    moved_append_word(moved, 0x14000002);
    isa_append_jump(&isa_aarch64, moved, target);
}

static bool move(struct moved_code *moved, const struct instruction *instruction)
{
    uint32_t word = word_at(instruction->bytes);
    bool exclusive = (word & 0x3f800000) == 0x08000000;
    if (instruction_calls(instruction) || instruction->flow == FLOW_TRAP ||
        instruction->traits & TRAIT_ENTERS_KERNEL || exclusive ||
        (is_adr(word) && bit_field(word, RD, 5) == SP))
        return false;
    if (is_literal_load(word))
        return move_literal_load(moved, word, instruction->target);

    if (instruction->flow == FLOW_JUMP)
        isa_append_jump(&isa_aarch64, moved, instruction->target);
    else if (instruction->flow == FLOW_CONDITIONAL)
        move_conditional(moved, word, instruction->target);
    else if (is_adr(word))
        load_address(moved, bit_field(word, RD, 5), instruction->target);
    else if (is_adrp(word))
        moved_append_field(moved, word, PLAN_A64_PAGE, adr_target(word, instruction->address));
    else
        moved_append_word(moved, word);
    return true;
}

const struct isa isa_aarch64 = {
    .decode = instruction_decode_aarch64,
    .move = move,
    .has_link_register = true,
    .dwarf_stack_pointer = SP,
    .dwarf_frame_pointer = FP,
    .dwarf_spare_register = IP0,
    .jump_bytes = WORD_BYTES,
    .jump_kind = PLAN_A64_BRANCH,
    .landing_pad = { 0x5f, 0x24, 0x03, 0xd5 },                    /* bti c */
    .island = { 0x50, 0x00, 0x00, 0x58, 0x00, 0x02, 0x1f, 0xd6 }, /* ldr x16, .+8; br x16 */
    .reach_bytes = 1 << 27,
};
