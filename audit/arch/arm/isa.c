/* As much of ARM and Thumb as patching needs: branches, returns, and the instructions that
   functions mostly begin with. Any other is stepped over, and cannot be moved. */
#include "arch/patching.h"

enum { PC = 15, ALWAYS = 0xe };

static uint32_t halfword_at(const uint8_t *bytes)
{
    return bytes[0] | bytes[1] << 8;
}

static void branch(struct instruction *instruction, enum flow flow, unsigned ahead,
                   int64_t distance)
{
    instruction->flow = flow;
    instruction->target = (uint32_t)(instruction->address + ahead + distance);
}

static void load_literal(struct instruction *instruction, unsigned ahead, uint32_t offset)
{
    instruction->traits = TRAIT_ACCESSES_TARGET;
    instruction->target = (instruction->address + ahead + offset) & ~3U;
}

static void describe_narrow(uint32_t half, struct instruction *instruction)
{
    if ((half & 0xf000) == 0xd000 && bit_field(half, 8, 4) < ALWAYS)
        branch(instruction, FLOW_CONDITIONAL, 4, sign_extend(bit_field(half, 0, 8), 8) * 2);
    else if ((half & 0xf500) == 0xb100) /* cbz, cbnz */
        branch(instruction, FLOW_CONDITIONAL, 4,
               bit_field(half, 9, 1) << 6 | bit_field(half, 3, 5) << 1);
    else if ((half & 0xf800) == 0xe000)
        branch(instruction, FLOW_JUMP, 4, sign_extend(bit_field(half, 0, 11), 11) * 2);
    else if ((half & 0xff87) == 0x4700 || (half & 0xff00) == 0xbd00) /* bx, pop {pc} */
        instruction->flow = FLOW_RETURN;
    else if ((half & 0xf800) == 0x4800)
        load_literal(instruction, 4, bit_field(half, 0, 8) * 4);
    else if ((half & 0xfe00) == 0xb400 || (half & 0xff80) == 0xb080) /* push, sub sp */
        instruction->traits = TRAIT_SAVES_LINK;
    else if (half == 0xbf00)
        instruction->traits = TRAIT_PADDING;
}

static void describe_wide(uint32_t first, uint32_t second, struct instruction *instruction)
{
    uint32_t sign = bit_field(first, 10, 1), j1 = bit_field(second, 13, 1),
             j2 = bit_field(second, 11, 1);
    uint32_t low = bit_field(second, 0, 11) << 1;
    bool is_control = (first & 0xf800) == 0xf000 && second & 0x8000;

    if (is_control && second & 0x1000)
        branch(instruction, second & 0x4000 ? FLOW_CALL : FLOW_JUMP, 4,
               sign_extend(sign << 24 | (j1 == sign) << 23 | (j2 == sign) << 22 |
                               bit_field(first, 0, 10) << 12 | low,
                           25));
    else if (is_control && !(second & 0x4000) && bit_field(first, 6, 4) < ALWAYS)
        branch(
            instruction, FLOW_CONDITIONAL, 4,
            sign_extend(sign << 20 | j2 << 19 | j1 << 18 | bit_field(first, 0, 6) << 12 | low, 21));
    else if (first == 0xe8bd && second & 1 << PC)
        instruction->flow = FLOW_RETURN;
    else if (first == 0xf8df && second >> 12 != PC && second % 4 == 0)
        load_literal(instruction, 4, bit_field(second, 0, 12));
    else if (first == 0xe92d)
        instruction->traits = TRAIT_SAVES_LINK;
}

static bool decode_thumb(const struct code_span *code, size_t offset,
                         struct instruction *instruction)
{
    const uint8_t *bytes = code->bytes + offset;
    size_t available = code->size - offset;
    bool is_wide = available >= 2 && halfword_at(bytes) >= 0xe800;

    *instruction = (struct instruction){ bytes, code->address + offset, .length = is_wide ? 4 : 2 };
    if (available < instruction->length)
        return false;
    if (is_wide)
        describe_wide(halfword_at(bytes), halfword_at(bytes + 2), instruction);
    else
        describe_narrow(halfword_at(bytes), instruction);
    return true;
}

static bool decode_arm(const struct code_span *code, size_t offset, struct instruction *instruction)
{
    *instruction =
        (struct instruction){ code->bytes + offset, code->address + offset, .length = 4 };
    if (code->size - offset < instruction->length)
        return false;
    uint32_t word = word_at(instruction->bytes), condition = word >> 28;
    if ((word & 0x0e000000) == 0x0a000000 && condition <= ALWAYS)
        branch(instruction,
               bit_field(word, 24, 1) ? FLOW_CALL
               : condition == ALWAYS  ? FLOW_JUMP
                                      : FLOW_CONDITIONAL,
               8, sign_extend(bit_field(word, 0, 24), 24) * 4);
    else if ((word & 0xfffffff0) == 0xe12fff10 ||
             (word & 0xffff8000) == 0xe8bd8000) /* bx, pop {pc} */
        instruction->flow = FLOW_RETURN;
    else if ((word & 0xffff0003) == 0xe59f0000 && bit_field(word, 12, 4) != PC)
        load_literal(instruction, 8, bit_field(word, 0, 12));
    else if (word >> 16 == 0xe92d)
        instruction->traits = TRAIT_SAVES_LINK;
    return true;
}

/* movw and movt */
void arm_append_constant(struct moved_code *moved, bool is_thumb, unsigned destination,
                         uint32_t value)
{
    for (unsigned top = 0; top < 2; top++, value >>= 16) {
        uint32_t thumb = 0xf240 | top << 7 | bit_field(value, 11, 1) << 10 |
                         bit_field(value, 12, 4) | bit_field(value, 8, 3) << 28 |
                         destination << 24 | bit_field(value, 0, 8) << 16;
        uint32_t arm = 0xe3000000 | top << 22 | bit_field(value, 12, 4) << 16 | destination << 12 |
                       bit_field(value, 0, 12);
        moved_append_word(moved, is_thumb ? thumb : arm);
    }
}

static uint32_t literal_of(const struct instruction *load)
{
    return word_at(load->bytes + (load->target - load->address));
}

static bool narrow_runs_anywhere(uint32_t half)
{
    bool names_pc = bit_field(half, 3, 4) == PC || (half & 0x87) == 0x87;

    if (half >= 0x4400 && half < 0x4780) /* add, cmp, mov and bx, with any register */
        return !names_pc;
    return half < 0x4400 || (half >= 0x5000 && half < 0xa000) || /* arithmetic; loads and stores */
           (half >= 0xa800 && half < 0xb100) || half >> 8 == 0xb2 || (half & 0xfe00) == 0xb400;
}

static bool wide_runs_anywhere(uint32_t first, uint32_t second)
{
    bool is_from_pc = bit_field(first, 0, 4) == PC;

    if ((first & 0xf800) == 0xf000) /* arithmetic with a constant, but not adr */
        return !(second & 0x8000) && !((first & 0xfb50) == 0xf200 && is_from_pc);
    if ((first & 0xfe00) == 0xf800) /* loads and stores */
        return !is_from_pc && second >> 12 != PC;
    return first == 0xe92d || (first & 0xfe00) == 0xea00 || first >> 8 == 0xfa ||
           first == 0xee1d; /* push, arithmetic on registers, mrc */
}

static bool move_thumb(struct moved_code *moved, const struct instruction *instruction)
{
    uint32_t first = halfword_at(instruction->bytes);
    bool is_wide = instruction->length == 4;
    uint32_t second = is_wide ? halfword_at(instruction->bytes + 2) : 0;

    if (instruction->traits & TRAIT_ACCESSES_TARGET) {
        arm_append_constant(moved, true, is_wide ? second >> 12 : bit_field(first, 8, 3),
                            literal_of(instruction));
    } else if (instruction_branches(instruction)) {
        /* The opposite condition skips the jump. */
        uint16_t skip = !is_wide && first < 0xd000
                            ? ((first & 0xfd07) ^ 0x0800) | 1 << 3
                            : 0xd001 | (bit_field(first, is_wide ? 6 : 8, 4) ^ 1) << 8;
        moved_append(moved, &skip, instruction->flow == FLOW_CONDITIONAL ? sizeof skip : 0);
        isa_append_jump(&isa_thumb, moved, instruction->target);
    } else if (is_wide ? wide_runs_anywhere(first, second) : narrow_runs_anywhere(first)) {
        moved_append(moved, instruction->bytes, instruction->length);
    } else {
        return false;
    }
    return true;
}

static bool arm_runs_anywhere(uint32_t word)
{
    bool has_register = bit_field(word, 25, 3) == 0 || bit_field(word, 25, 3) == 3;
    bool is_special = (word & 0x0d900000) == 0x01000000 || (word & 0x0e000090) == 0x00000090;

    /* Arithmetic, loads and stores that do not name pc; push; bx lr */
    return (word >> 28 <= ALWAYS && !bit_field(word, 27, 1) && !is_special &&
            bit_field(word, 16, 4) != PC && bit_field(word, 12, 4) != PC &&
            !(has_register && bit_field(word, 0, 4) == PC)) ||
           (word & 0xffff8000) == 0xe92d0000 || word == 0xe12fff1e;
}

static bool move_arm(struct moved_code *moved, const struct instruction *instruction)
{
    uint32_t word = word_at(instruction->bytes);

    if (instruction->traits & TRAIT_ACCESSES_TARGET)
        arm_append_constant(moved, false, bit_field(word, 12, 4), literal_of(instruction));
    else if (instruction->flow == FLOW_JUMP)
        isa_append_jump(&isa_arm, moved, instruction->target);
    else if (arm_runs_anywhere(word))
        moved_append_word(moved, word);
    else
        return false;
    return true;
}

const struct isa isa_arm = { .decode = decode_arm, .move = move_arm, ISA_ARM_JUMPS };
const struct isa isa_thumb = { .decode = decode_thumb, .move = move_thumb, ISA_THUMB_JUMPS };
