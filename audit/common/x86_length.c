#include "x86_length.h"

/* What follows an opcode. The short names keep the tables square. */
enum operands {
    NO = 0,       /* nothing; this and the next three are their own byte counts */
    IB = 1,       /* an 8-bit immediate */
    IW = 2,       /* a 16-bit immediate */
    I3 = 3,       /* enter's two immediates */
    ID = 4,       /* a 32-bit immediate */
    IZ,           /* 16 or 32 bits, by operand size */
    IV,           /* 16, 32 or 64 bits, by operand size */
    AD,           /* an absolute address */
    R1,           /* an 8-bit branch displacement */
    R4,           /* a 32-bit one */
    TEST_B,       /* IB if ModRM selects `test` */
    TEST_Z,       /* IZ if it does */
    CR,           /* a ModRM byte that names registers whatever its mode says */
    XX,           /* undefined */
    PF,           /* not an opcode: a legacy prefix */
    RX,           /* a REX prefix */
    ES,           /* an escape to another map */
    MODRM = 0x80, /* added to the others */
    MR = MODRM | NO,
    MB = MODRM | IB,
    MZ = MODRM | IZ,
    MD = MODRM | ID,
    TB = MODRM | TEST_B,
    TZ = MODRM | TEST_Z,
};

/* clang-format off */
static const uint8_t primary_map[256] = {
    MR, MR, MR, MR, IB, IZ, XX, XX, MR, MR, MR, MR, IB, IZ, XX, ES, /* 00 */
    MR, MR, MR, MR, IB, IZ, XX, XX, MR, MR, MR, MR, IB, IZ, XX, XX, /* 10 */
    MR, MR, MR, MR, IB, IZ, PF, XX, MR, MR, MR, MR, IB, IZ, PF, XX, /* 20 */
    MR, MR, MR, MR, IB, IZ, PF, XX, MR, MR, MR, MR, IB, IZ, PF, XX, /* 30 */
    RX, RX, RX, RX, RX, RX, RX, RX, RX, RX, RX, RX, RX, RX, RX, RX, /* 40 */
    NO, NO, NO, NO, NO, NO, NO, NO, NO, NO, NO, NO, NO, NO, NO, NO, /* 50 */
    XX, XX, ES, MR, PF, PF, PF, PF, IZ, MZ, IB, MB, NO, NO, NO, NO, /* 60 */
    R1, R1, R1, R1, R1, R1, R1, R1, R1, R1, R1, R1, R1, R1, R1, R1, /* 70 */
    MB, MZ, XX, MB, MR, MR, MR, MR, MR, MR, MR, MR, MR, MR, MR, ES, /* 80 */
    NO, NO, NO, NO, NO, NO, NO, NO, NO, NO, XX, NO, NO, NO, NO, NO, /* 90 */
    AD, AD, AD, AD, NO, NO, NO, NO, IB, IZ, NO, NO, NO, NO, NO, NO, /* a0 */
    IB, IB, IB, IB, IB, IB, IB, IB, IV, IV, IV, IV, IV, IV, IV, IV, /* b0 */
    MB, MB, IW, NO, ES, ES, MB, MZ, I3, NO, IW, NO, NO, IB, XX, NO, /* c0 */
    MR, MR, MR, MR, XX, XX, XX, NO, MR, MR, MR, MR, MR, MR, MR, MR, /* d0 */
    R1, R1, R1, R1, IB, IB, IB, IB, R4, R4, XX, R1, NO, NO, NO, NO, /* e0 */
    PF, NO, PF, PF, NO, NO, TB, TZ, NO, NO, NO, NO, NO, NO, MR, MR, /* f0 */
};

static const uint8_t secondary_map[256] = {
    MR, MR, MR, MR, XX, NO, NO, NO, NO, NO, XX, NO, XX, MR, NO, MB, /* 00 */
    MR, MR, MR, MR, MR, MR, MR, MR, MR, MR, MR, MR, MR, MR, MR, MR, /* 10 */
    CR, CR, CR, CR, XX, XX, XX, XX, MR, MR, MR, MR, MR, MR, MR, MR, /* 20 */
    NO, NO, NO, NO, NO, NO, XX, NO, ES, XX, ES, XX, XX, XX, XX, XX, /* 30 */
    MR, MR, MR, MR, MR, MR, MR, MR, MR, MR, MR, MR, MR, MR, MR, MR, /* 40 */
    MR, MR, MR, MR, MR, MR, MR, MR, MR, MR, MR, MR, MR, MR, MR, MR, /* 50 */
    MR, MR, MR, MR, MR, MR, MR, MR, MR, MR, MR, MR, MR, MR, MR, MR, /* 60 */
    MB, MB, MB, MB, MR, MR, MR, NO, MR, MR, XX, XX, MR, MR, MR, MR, /* 70 */
    R4, R4, R4, R4, R4, R4, R4, R4, R4, R4, R4, R4, R4, R4, R4, R4, /* 80 */
    MR, MR, MR, MR, MR, MR, MR, MR, MR, MR, MR, MR, MR, MR, MR, MR, /* 90 */
    NO, NO, NO, MR, MB, MR, MR, MR, NO, NO, NO, MR, MB, MR, MR, MR, /* a0 */
    MR, MR, MR, MR, MR, MR, MR, MR, MR, MR, MB, MR, MR, MR, MR, MR, /* b0 */
    MR, MR, MB, MR, MB, MB, MB, MR, NO, NO, NO, NO, NO, NO, NO, NO, /* c0 */
    MR, MR, MR, MR, MR, MR, MR, MR, MR, MR, MR, MR, MR, MR, MR, MR, /* d0 */
    MR, MR, MR, MR, MR, MR, MR, MR, MR, MR, MR, MR, MR, MR, MR, MR, /* e0 */
    MR, MR, MR, MR, MR, MR, MR, MR, MR, MR, MR, MR, MR, MR, MR, MR, /* f0 */
};
/* clang-format on */

enum {
    REX_W = 0x08,
    /* Prefixes stop at the length limit; the longest header after them is shorter than this. */
    LOOK_AHEAD_BYTES = 32,
};

struct prefixes {
    bool short_operand;
    bool short_address;
    bool repeat_not_equal;
};

static unsigned vector_operands(unsigned map, uint8_t opcode)
{
    if (map == 1) {
        unsigned legacy = secondary_map[opcode];
        return legacy == MB || opcode == 0x77 ? legacy : MR;
    }
    if (map == 3)
        return MB;
    return map == 2 || map == 5 || map == 6 ? MR : XX;
}

static unsigned xop_operands(unsigned map)
{
    static const uint8_t from_map_8[] = { MB, MR, MD };
    return map <= 10 ? from_map_8[map - 8] : XX;
}

static unsigned secondary_operands(const uint8_t *code, struct prefixes prefixes,
                                   struct x86_instruction *instruction)
{
    uint8_t opcode = code[++instruction->opcode_at];
    instruction->map = X86_MAP_0F;
    if (secondary_map[opcode] == ES) {
        instruction->opcode_at++;
        instruction->map = opcode == 0x38 ? X86_MAP_0F38 : X86_MAP_0F3A;
        return opcode == 0x38 ? MR : MB;
    }
    /* With these prefixes vmread becomes SSE4a's extrq or insertq, which take two immediates. */
    if (opcode == 0x78 && (prefixes.short_operand || prefixes.repeat_not_equal))
        return MODRM | IW;
    return secondary_map[opcode];
}

/* Moves opcode_at from an escape byte to the opcode. */
static unsigned escaped_operands(const uint8_t *code, struct prefixes prefixes,
                                 struct x86_instruction *instruction)
{
    const uint8_t *escape = code + instruction->opcode_at;
    if (escape[0] == 0x0f)
        return secondary_operands(code, prefixes, instruction);
    if (escape[0] == 0x8f && (escape[1] & 0x1f) < 8)
        return MR; /* pop, not XOP */

    instruction->map = X86_MAP_VECTOR;
    switch (escape[0]) {
    case 0xc5:
        instruction->opcode_at += 2;
        return vector_operands(1, escape[2]);
    case 0xc4:
        instruction->opcode_at += 3;
        return vector_operands(escape[1] & 0x1f, escape[3]);
    case 0x62:
        instruction->opcode_at += 4;
        return vector_operands(escape[1] & 0x07, escape[4]);
    default:
        instruction->opcode_at += 3;
        return xop_operands(escape[1] & 0x1f);
    }
}

/* Returns the offset after the ModRM byte, its SIB byte and its displacement. */
static unsigned skip_modrm(const uint8_t *code, unsigned at, struct x86_instruction *instruction)
{
    static const uint8_t displacement_bytes[] = { 0, 1, 4 };
    unsigned mode = code[at] >> 6;
    unsigned base = code[at] & 7;
    instruction->modrm_at = at++;
    if (mode == 3)
        return at;
    if (base == 4)
        base = code[at++] & 7;
    else if (base == 5 && mode == 0)
        instruction->rip_at = at;
    return at + (base == 5 && mode == 0 ? 4 : displacement_bytes[mode]);
}

static bool is_xbegin(const uint8_t *code, const struct x86_instruction *instruction)
{
    const uint8_t *opcode = code + instruction->opcode_at;
    return opcode[0] == 0xc7 && opcode[1] == 0xf8 && instruction->map == X86_MAP_PRIMARY;
}

/* Returns how many bytes the operand takes, or -1. */
static int last_operand_bytes(const uint8_t *code, unsigned at, unsigned operand,
                              struct prefixes prefixes, struct x86_instruction *instruction)
{
    bool wide = instruction->rex & REX_W;
    int sized_bytes = prefixes.short_operand && !wide ? 2 : 4;
    if (operand == IZ && is_xbegin(code, instruction))
        operand = R4;

    switch (operand) {
    case IZ:
        return sized_bytes;
    case IV:
        return wide ? 8 : sized_bytes;
    case AD:
        return prefixes.short_address ? 4 : 8;
    case R1:
    case R4:
        instruction->branch_at = at;
        instruction->branch_bytes = operand == R1 ? 1 : 4;
        /* Intel and AMD disagree on how long a branch with a 16-bit operand is. */
        return operand == R4 && sized_bytes == 2 ? -1 : instruction->branch_bytes;
    case TEST_B:
    case TEST_Z:
        if (code[instruction->modrm_at] & 0x30)
            return 0;
        return operand == TEST_B ? 1 : sized_bytes;
    case CR:
        instruction->modrm_at = at;
        return 1;
    default:
        return -1;
    }
}

/* LOOK_AHEAD_BYTES are readable at `code`. */
static bool decode_unchecked(const uint8_t *code, struct x86_instruction *instruction)
{
    *instruction = (struct x86_instruction){ 0 };
    struct prefixes prefixes = { 0 };
    unsigned at = 0;
    unsigned operands = primary_map[code[0]];
    while ((operands == PF || operands == RX) && at < X86_MAX_INSTRUCTION_BYTES) {
        /* REX counts only directly before the opcode. */
        instruction->rex = operands == RX ? code[at] : 0;
        prefixes.short_operand |= code[at] == 0x66;
        prefixes.short_address |= code[at] == 0x67;
        prefixes.repeat_not_equal |= code[at] == 0xf2;
        operands = primary_map[code[++at]];
    }
    instruction->opcode_at = at;
    if (operands == ES)
        operands = escaped_operands(code, prefixes, instruction);

    at = instruction->opcode_at + 1;
    if (operands & MODRM)
        at = skip_modrm(code, at, instruction);
    int last = operands & ~MODRM;
    if (last > ID)
        last = last_operand_bytes(code, at, last, prefixes, instruction);
    instruction->length = at + last;
    return last >= 0 && instruction->length <= X86_MAX_INSTRUCTION_BYTES;
}

bool x86_decode(const uint8_t *code, size_t available, struct x86_instruction *instruction)
{
    uint8_t padded[LOOK_AHEAD_BYTES];
    if (available < sizeof padded) {
        for (size_t i = 0; i < sizeof padded; i++)
            padded[i] = i < available ? code[i] : 0;
        code = padded;
    }
    return decode_unchecked(code, instruction) && instruction->length <= available;
}

static enum flow primary_flow(const uint8_t *opcode)
{
    static const uint8_t group_5[8] = {
        [2] = FLOW_INDIRECT_CALL,
        [3] = FLOW_INDIRECT_CALL,
        [4] = FLOW_INDIRECT_JUMP,
        [5] = FLOW_INDIRECT_JUMP,
    };
    switch (opcode[0]) {
    case 0xe8:
        return FLOW_CALL;
    case 0xe9:
    case 0xeb:
        return FLOW_JUMP;
    case 0xc2:
    case 0xc3:
    case 0xca:
    case 0xcb:
    case 0xcf:
        return FLOW_RETURN;
    case 0xcc:
    case 0xf4:
        return FLOW_TRAP;
    case 0xff:
        return group_5[opcode[1] >> 3 & 7];
    default:
        return FLOW_NEXT;
    }
}

enum flow x86_flow(const uint8_t *code, const struct x86_instruction *instruction)
{
    const uint8_t *opcode = code + instruction->opcode_at;
    enum flow flow = FLOW_NEXT;
    if (instruction->map == X86_MAP_PRIMARY)
        flow = primary_flow(opcode);
    else if (instruction->map == X86_MAP_0F &&
             (*opcode == 0x0b || *opcode == 0xb9 || *opcode == 0xff))
        flow = FLOW_TRAP;
    return flow == FLOW_NEXT && instruction->branch_at ? FLOW_CONDITIONAL : flow;
}

int64_t x86_target_offset(const uint8_t *code, const struct x86_instruction *instruction)
{
    const uint8_t *field = code + (instruction->rip_at ?: instruction->branch_at);
    if (instruction->branch_bytes == 1)
        return instruction->length + (int8_t)field[0];
    return (int64_t)instruction->length + (int32_t)word_at(field);
}
