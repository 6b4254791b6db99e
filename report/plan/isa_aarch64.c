#include "plan/isa.h"

#include "common/aarch64_fields.h"

static void load_address(struct block *block, unsigned destination, uint64_t address)
{
    block_append_field(block, 0x90000000 | destination, PLAN_A64_PAGE, address);
    block_append_word(block,
                      0x91000000 | (address & 0xfff) << 10 | destination << RN | destination);
}

static bool move_literal_load(struct block *block, uint32_t word, uint64_t target)
{
    static const uint32_t loads[] = { 0xb9400000, 0xf9400000, 0xb9800000 }; /* w, x, ldrsw */
    unsigned size = bit_field(word, 30, 2), destination = bit_field(word, RD, 5);
    if (bit_field(word, 26, 1) || size >= LENGTH_OF(loads) || destination == SP)
        return false;
    load_address(block, destination, target);
    block_append_word(block, loads[size] | destination << RN | destination);
    return true;
}

/* Its reach is short, so it hops over the way on to a full jump. */
static void move_conditional(struct block *block, uint32_t word, uint64_t target)
{
    uint32_t distance_mask = is_test_branch(word) ? 0x3fff << 5 : 0x7ffff << 5;
    block_append_word(block, (word & ~distance_mask) | 2 << 5);
    block_append_word(block, 0x14000002);
    isa_append_jump(&isa_aarch64, block, target);
}

static bool move(struct block *block, const struct instruction *instruction)
{
    uint32_t word = word_at(instruction->bytes);
    bool exclusive = (word & 0x3f800000) == 0x08000000;
    if (instruction_calls(instruction) || instruction->flow == FLOW_TRAP ||
        instruction->traits & TRAIT_ENTERS_KERNEL || exclusive ||
        (is_adr(word) && bit_field(word, RD, 5) == SP))
        return false;
    if (is_literal_load(word))
        return move_literal_load(block, word, instruction->target);

    if (instruction->flow == FLOW_JUMP)
        isa_append_jump(&isa_aarch64, block, instruction->target);
    else if (instruction->flow == FLOW_CONDITIONAL)
        move_conditional(block, word, instruction->target);
    else if (is_adr(word))
        load_address(block, bit_field(word, RD, 5), instruction->target);
    else if (is_adrp(word))
        block_append_field(block, word, PLAN_A64_PAGE, adr_target(word, instruction->address));
    else
        block_append_word(block, word);
    return true;
}

/* Compilers write: adrp and add for the table, a load from it, adr for a label, add, br. */
static void find_jump_tables(const struct code_span *function, struct jump_tables *tables)
{
    uint64_t addresses[32] = { 0 }, label = 0;
    uint32_t known = 0; /* a bit for each register that was given an address */
    struct jump_table table = { 0 };
    for (size_t at = 0; at + WORD_BYTES <= function->size; at += WORD_BYTES) {
        uint32_t word = word_at(function->bytes + at);
        uint64_t source = addresses[bit_field(word, RN, 5)];
        bool has_source = bit_field(known, bit_field(word, RN, 5), 1);
        if (is_adr(word) || is_adrp(word)) {
            addresses[bit_field(word, RD, 5)] = adr_target(word, function->address + at);
            known |= 1u << bit_field(word, RD, 5);
            label = is_adr(word) ? addresses[bit_field(word, RD, 5)] : label;
        } else if ((word & 0xffc00000) == 0x91000000 && has_source) {
            addresses[bit_field(word, RD, 5)] = source + bit_field(word, 10, 12);
            known |= 1u << bit_field(word, RD, 5);
        } else if (is_register_offset(word) && has_source) {
            table.address = source;
            table.entry_bytes = 1 << bit_field(word, 30, 2);
            table.is_signed = bit_field(word, 23, 1);
        } else if ((word & 0xff000000) == 0x8b000000) {
            table.shift = bit_field(word, 10, 2);
            table.is_signed |= bit_field(word, 21, 1) && bit_field(word, 15, 1);
        } else if ((word & 0xfffffc1f) == 0xd61f0000 && table.address) {
            table.base = label ? label : table.address;
            ARRAY_PUSH(*tables, table);
            table = (struct jump_table){ 0 };
        }
    }
}

const struct isa isa_aarch64 = {
    .decode = instruction_decode_aarch64,
    .move = move,
    .find_jump_tables = find_jump_tables,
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
