#include "register_use.h"

enum { RAX = 0, RBX = 3, RSP = 4, RBP = 5, R11 = 11, R12 = 12, NO_REGISTER = 16 };
enum { REX_B = 1, REX_X = 2, REX_R = 4, REX_W = 8 };

/* Opcodes, with those of the 0F map above the primary ones. */
enum { MAP_0F = X86_MAP_0F << 8 };

struct operands {
    unsigned opcode;
    unsigned reg;    /* ModRM's register, or the one in the opcode's low bits */
    unsigned direct; /* ModRM's other operand, if that is a register */
    unsigned base;
    unsigned index;
};

static bool names_register_in_opcode(unsigned opcode)
{
    return (opcode & ~0x0f) == 0x50 || (opcode & ~0x07) == 0x90 || (opcode & ~0x0f) == 0xb0 ||
           (opcode & ~0x07) == (MAP_0F | 0xc8);
}

/* Whether ModRM's register field is part of the opcode. */
static bool is_group(unsigned opcode)
{
    return (opcode & ~3) == 0x80 || (opcode & ~1) == 0xc0 || (opcode & ~3) == 0xd0 ||
           (opcode & ~9) == 0xf6 || (opcode & ~1) == 0xc6 || opcode == (MAP_0F | 0x1f);
}

static unsigned extend(unsigned field, unsigned rex_bit)
{
    return (field & 7) | (rex_bit ? 8 : 0);
}

static struct operands operands_of(const uint8_t *code, const struct x86_instruction *instruction)
{
    unsigned rex = instruction->rex;
    unsigned opcode = instruction->map << 8 | code[instruction->opcode_at];
    struct operands operands = { opcode, NO_REGISTER, NO_REGISTER, NO_REGISTER, NO_REGISTER };
    if (names_register_in_opcode(opcode))
        operands.reg = extend(opcode, rex & REX_B);
    if (!instruction->modrm_at)
        return operands;

    const uint8_t *modrm = code + instruction->modrm_at;
    /* Moves to and from control and debug registers ignore the mode. */
    unsigned mode = (opcode & ~3) == (MAP_0F | 0x20) ? 3 : modrm[0] >> 6;
    unsigned base = modrm[0] & 7;
    if (!is_group(opcode))
        operands.reg = extend(modrm[0] >> 3, rex & REX_R);
    if (mode == 3) {
        operands.direct = extend(base, rex & REX_B);
        return operands;
    }
    if (base == RSP) {
        operands.index = extend(modrm[1] >> 3, rex & REX_X);
        base = modrm[1] & 7;
    }
    if (mode != 0 || base != RBP)
        operands.base = extend(base, rex & REX_B);
    return operands;
}

/* Ignores the bits that stand in for REX, and so takes r12 for rsp and so on. */
static bool vector_may_name(const uint8_t *code, const struct x86_instruction *instruction,
                            const struct operands *operands, unsigned number)
{
    /* BMI's third operand, inverted. EVEX has no such instruction. */
    unsigned third = ~code[instruction->opcode_at - 1] >> 3 & 7;
    number &= 7;
    return third == number || operands->reg == number || operands->direct == number ||
           operands->base == number || operands->index == number;
}

static bool replaces(const struct operands *operands, unsigned number)
{
    switch (operands->opcode) {
    case 0x31: /* xor */
    case 0x33:
        return operands->reg == number && operands->direct == number;
    case 0x89: /* mov */
    case 0xc7:
        return operands->direct == number && operands->reg != number;
    case 0x58 ... 0x5f: /* pop */
    case 0xb8 ... 0xbf: /* mov */
    case 0x8b:
    case 0x63: /* movsx and movzx */
    case MAP_0F | 0xb6:
    case MAP_0F | 0xb7:
    case MAP_0F | 0xbe:
    case MAP_0F | 0xbf:
    case 0x8d: /* lea */
        return operands->reg == number && operands->direct != number;
    default:
        return false;
    }
}

static bool may_read_unnamed(unsigned opcode, unsigned number)
{
    if (number == RBX) /* system instructions, cmpxchg16b, xlat */
        return opcode == (MAP_0F | 0x01) || opcode == (MAP_0F | 0xc7) || opcode == 0xd7;
    if (number == RBP) /* enter, leave */
        return opcode == 0xc8 || opcode == 0xc9;
    if (register_is_callee_saved(number))
        return false;
    /* So many instructions use rax that only those which set up a call are cleared. */
    return !((opcode & ~0x0f) == 0x50 || (opcode & ~3) == 0x88 || (opcode & ~7) == 0xb8 ||
             opcode == 0x8d || opcode == 0x31 || opcode == 0x83 || opcode == 0xc7);
}

bool register_is_callee_saved(unsigned number)
{
    return number == RBX || number == RBP || number >= R12;
}

int register_loaded(const uint8_t *code, const struct x86_instruction *instruction)
{
    struct operands operands = operands_of(code, instruction);
    if (operands.opcode != 0x8b || !(instruction->rex & REX_W) || instruction->opcode_at != 1)
        return -1;
    unsigned number = operands.reg;
    return number == RAX || number == R11 || register_is_callee_saved(number) ? (int)number : -1;
}

enum register_use register_use(const uint8_t *code, const struct x86_instruction *instruction,
                               unsigned number)
{
    struct operands operands = operands_of(code, instruction);
    if (operands.opcode == (MAP_0F | 0x1f)) /* nop */
        return REGISTER_UNTOUCHED;
    if (instruction->map == X86_MAP_VECTOR && vector_may_name(code, instruction, &operands, number))
        return REGISTER_READ;
    if (operands.base == number || operands.index == number)
        return REGISTER_READ;

    enum flow flow = x86_flow(code, instruction);
    if (operands.direct == number && (flow == FLOW_INDIRECT_CALL || flow == FLOW_INDIRECT_JUMP))
        return REGISTER_CALLED;
    if (code[0] != 0x66 && replaces(&operands, number))
        return REGISTER_REPLACED;
    if (operands.reg == number || operands.direct == number)
        return REGISTER_READ;
    return may_read_unnamed(operands.opcode, number) ? REGISTER_READ : REGISTER_UNTOUCHED;
}
