#include "plan/isa.h"

#include "symbols/branch.h"

#include <string.h>

enum { IP0 = 16, IP1 = 17, FP = 29, LR = 30, SP = 31, WORD_BYTES = 4 };

static int64_t signed_field(uint32_t word, unsigned low, unsigned width)
{
    return sign_extend(bit_field(word, low, width), width);
}

static uint32_t word_at(const uint8_t *bytes)
{
    uint32_t word;
    memcpy(&word, bytes, sizeof word);
    return word;
}

/* Where the register fields begin. */
enum field { RD = 0, RN = 5, RA = 10, RM = 16 };

static unsigned watched(uint32_t word, enum field field)
{
    static const uint8_t registers[32] = {
        [IP0] = REGISTER_IP0, [IP1] = REGISTER_IP1, [LR] = REGISTER_LINK
    };
    return registers[bit_field(word, field, 5)];
}

static bool is_adr(uint32_t word)
{
    return (word & 0x9f000000) == 0x10000000;
}

static bool is_adrp(uint32_t word)
{
    return (word & 0x9f000000) == 0x90000000;
}

static bool is_literal_load(uint32_t word)
{
    return (word & 0x3b000000) == 0x18000000;
}

static bool is_register_offset(uint32_t word)
{
    return (word & 0x3b200c00) == 0x38200800;
}

static uint64_t adr_target(uint32_t word, uint64_t address)
{
    int64_t distance = signed_field(word, 5, 19) * 4 + bit_field(word, 29, 2);
    return is_adrp(word) ? (address & ~(uint64_t)0xfff) + distance * 4096 : address + distance;
}

static void describe_immediate(uint32_t word, struct instruction *instruction)
{
    enum { ADD = 2, LOGICAL = 4, MOVE_WIDE = 5, EXTRACT = 7 };
    unsigned kind = bit_field(word, 23, 3);
    instruction->writes = watched(word, RD);
    if (is_adr(word)) {
        instruction->traits = TRAIT_TAKES_ADDRESS;
        instruction->target = adr_target(word, instruction->address);
    }
    if (kind >= ADD && kind != MOVE_WIDE)
        instruction->reads = watched(word, RN) | (kind == EXTRACT ? watched(word, RM) : 0);
    if ((kind == ADD && bit_field(word, 29, 1)) || (kind == LOGICAL && bit_field(word, 29, 2) == 3))
        instruction->writes |= REGISTER_FLAGS;
    if (kind == ADD && bit_field(word, RD, 5) == FP && bit_field(word, RN, 5) == SP)
        instruction->traits = TRAIT_SETS_FRAME;
}

static void describe_arithmetic(uint32_t word, struct instruction *instruction)
{
    enum { WITH_CARRY = 0, COMPARE = 2, SELECT = 4, ONE_OR_TWO_SOURCES = 6, THREE_SOURCES = 8 };
    bool special = bit_field(word, 28, 1);
    unsigned kind = bit_field(word, 21, 4);
    bool no_second = special && ((kind == COMPARE && bit_field(word, 11, 1)) ||
                                 (kind == ONE_OR_TWO_SOURCES && bit_field(word, 30, 1)));
    bool logical = !special && kind < 8;
    instruction->reads = watched(word, RN) | (no_second ? 0 : watched(word, RM));
    instruction->writes = watched(word, RD);
    if (logical ? bit_field(word, 29, 2) == 3 : bit_field(word, 29, 1))
        instruction->writes |= REGISTER_FLAGS;
    if (special && kind <= SELECT)
        instruction->reads |= REGISTER_FLAGS;
    if (special && kind >= THREE_SOURCES)
        instruction->reads |= watched(word, RA);
}

static void describe_memory(uint32_t word, struct instruction *instruction)
{
    bool vector = bit_field(word, 26, 1), pair = bit_field(word, 28, 2) == 2,
         single = bit_field(word, 28, 2) == 3;
    unsigned data = vector ? 0 : watched(word, RD) | (pair ? watched(word, RA) : 0);
    if (is_literal_load(word)) {
        instruction->traits = TRAIT_ACCESSES_TARGET;
        instruction->target = instruction->address + signed_field(word, 5, 19) * WORD_BYTES;
        instruction->writes = data;
        return;
    }
    bool atomic = single && (word & 0x01200c00) == 0x00200000;
    bool loads = atomic || bit_field(word, 22, single ? 2 : 1);
    bool on_stack = bit_field(word, RN, 5) == SP;
    instruction->reads = watched(word, RN) | (loads ? 0 : data);
    instruction->writes = loads ? data : 0;
    if (is_register_offset(word) || atomic)
        instruction->reads |= watched(word, RM);
    if (!single && !pair && !vector && !loads &&
        !bit_field(word, 23, 1)) /* an exclusive store's status */
        instruction->writes = watched(word, RM);
    if (on_stack && instruction->reads & REGISTER_LINK)
        instruction->traits = TRAIT_SAVES_LINK;
    if ((word & 0xffc003e0) == (0xf9400000 | FP << RN) && bit_field(word, RD, 5) != LR) {
        instruction->traits |= TRAIT_ACCESSES_FRAME;
        instruction->offset = (int32_t)bit_field(word, 10, 12) * 8;
    }
}

/* Most of these touch no general register. */
static void describe_vector(uint32_t word, struct instruction *instruction)
{
    if ((word & 0x5f20fc00) == 0x1e200000) {
        unsigned operation = bit_field(word, 16, 3);
        if (operation == 2 || operation == 3 || operation == 7) /* scvtf, ucvtf, fmov */
            instruction->reads = watched(word, RN);
        else
            instruction->writes = watched(word, RD);
    } else if ((word & 0xbfe0cc00) == 0x0e000c00) {
        if (bit_field(word, 13, 1)) /* smov, umov */
            instruction->writes = watched(word, RD);
        else /* dup, ins */
            instruction->reads = watched(word, RN);
    } else if ((word & 0x5f203c00) == 0x1e202000) { /* fcmp */
        instruction->writes = REGISTER_FLAGS;
    } else if ((word & 0x5f200400) == 0x1e200400) { /* fccmp, fcsel */
        instruction->reads = REGISTER_FLAGS;
    }
}

static void describe_system(uint32_t word, struct instruction *instruction)
{
    enum { NOP = 0, PACIASP = 25, PACIBSP = 27, BTI = 32 };
    unsigned hint = bit_field(word, 5, 7);
    if ((word & 0xfff00000) == 0xd5300000) /* mrs */
        instruction->writes = watched(word, RD);
    else if ((word & 0xfff00000) == 0xd5100000) /* msr */
        instruction->writes = REGISTER_FLAGS;
    else if ((word & 0xfffff01f) != 0xd503201f)
        return;
    else if (hint == NOP)
        instruction->traits = TRAIT_PADDING;
    else if (hint == PACIASP || hint == PACIBSP)
        instruction->traits = TRAIT_ALSO_LANDING_PAD;
    else if ((hint & ~6u) == BTI)
        instruction->traits = TRAIT_LANDING_PAD;
}

static bool is_test_branch(uint32_t word)
{
    return (word & 0x7e000000) == 0x36000000;
}

static void describe_control(uint32_t word, struct instruction *instruction)
{
    static const uint8_t by_register[] = { FLOW_INDIRECT_JUMP, FLOW_INDIRECT_CALL, FLOW_RETURN,
                                           FLOW_TRAP };
    bool on_flags = (word & 0xff000000) == 0x54000000;
    if ((word & 0x7c000000) == 0x14000000) {
        instruction->flow = word >> 31 ? FLOW_CALL : FLOW_JUMP;
        instruction->target = instruction->address + signed_field(word, 0, 26) * WORD_BYTES;
    } else if (on_flags || (word & 0x7c000000) == 0x34000000) {
        instruction->flow = FLOW_CONDITIONAL;
        instruction->reads = on_flags ? REGISTER_FLAGS : watched(word, RD);
        instruction->target = instruction->address +
                              signed_field(word, 5, is_test_branch(word) ? 14 : 19) * WORD_BYTES;
    } else if ((word & 0xfe000000) == 0xd6000000) {
        instruction->flow = by_register[bit_field(word, 21, 2)];
        instruction->reads = watched(word, RN);
    } else if ((word & 0xff000000) == 0xd4000000) {
        instruction->flow = bit_field(word, 21, 3) ? FLOW_TRAP : FLOW_NEXT;
    } else {
        describe_system(word, instruction);
    }
    if (instruction_calls(instruction))
        instruction->writes = REGISTER_LINK;
}

static bool decode(const struct code_span *code, size_t offset, struct instruction *instruction)
{
    *instruction = (struct instruction){ .bytes = code->bytes + offset,
                                         .address = code->address + offset,
                                         .length = WORD_BYTES };
    if (code->size - offset < WORD_BYTES)
        return false;
    uint32_t word = word_at(instruction->bytes);
    unsigned group = bit_field(word, 25, 4);
    if ((group & 0xe) == 0x8)
        describe_immediate(word, instruction);
    else if ((group & 0xe) == 0xa)
        describe_control(word, instruction);
    else if ((group & 0x5) == 0x4)
        describe_memory(word, instruction);
    else if ((group & 0x7) == 0x5)
        describe_arithmetic(word, instruction);
    else if ((group & 0x7) == 0x7)
        describe_vector(word, instruction);
    else if (word >> 16 == 0) /* udf */
        instruction->flow = FLOW_TRAP;
    else /* SVE and SME, which may set the flags or write a count */
        instruction->writes = REGISTER_FLAGS | watched(word, RD);
    return true;
}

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
    bool enters_kernel = (word & 0xff000000) == 0xd4000000;
    bool exclusive = (word & 0x3f800000) == 0x08000000;
    if (instruction_calls(instruction) || instruction->flow == FLOW_TRAP || enters_kernel ||
        exclusive || (is_adr(word) && bit_field(word, RD, 5) == SP))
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
    .decode = decode,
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
