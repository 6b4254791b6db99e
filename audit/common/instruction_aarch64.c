#include "aarch64_fields.h"

static unsigned watched(uint32_t word, enum field field)
{
    static const uint8_t registers[32] = {
        [IP0] = REGISTER_IP0, [IP1] = REGISTER_IP1, [LR] = REGISTER_LINK
    };
    return registers[bit_field(word, field, 5)];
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
    if (kind == ADD && !bit_field(word, 29, 1) && bit_field(word, RD, 5) == SP &&
        bit_field(word, RN, 5) != SP)
        instruction->traits = TRAIT_SWITCHES_STACK;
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

static void describe_control(uint32_t word, struct instruction *instruction)
{
    static const uint8_t by_register[] = { FLOW_INDIRECT_JUMP, FLOW_INDIRECT_CALL, FLOW_RETURN,
                                           FLOW_TRAP };
    bool on_flags = (word & 0xff000000) == 0x54000000;
    if (is_long_branch(word)) {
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
        if ((word & 0xfffffc1f) == 0xd65f0000 && bit_field(word, RN, 5) != LR) /* ret elsewhere */
            instruction->flow = FLOW_INDIRECT_JUMP;
    } else if ((word & 0xff000000) == 0xd4000000) {
        instruction->flow = bit_field(word, 21, 3) ? FLOW_TRAP : FLOW_NEXT;
        instruction->traits =
            instruction->flow == FLOW_TRAP ? TRAIT_BREAKPOINT : TRAIT_ENTERS_KERNEL;
    } else {
        describe_system(word, instruction);
    }
    if (instruction_calls(instruction))
        instruction->writes = REGISTER_LINK;
}

bool instruction_decode_aarch64(const struct code_span *code, size_t offset,
                                struct instruction *instruction)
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
    else if (is_control(word))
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
