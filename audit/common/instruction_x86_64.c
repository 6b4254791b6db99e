#include "x86_fields.h"

enum { REX_B = 1, REX_X = 2, REX_R = 4 };

static int32_t read_signed(const uint8_t *at, size_t bytes)
{
    if (bytes == sizeof(int32_t))
        return (int32_t)word_at(at);
    return bytes ? (int8_t)*at : 0;
}

static void split_modrm(const uint8_t *code, struct x86_fields *fields)
{
    unsigned at = fields->x86.modrm_at, rex = fields->x86.rex;
    if (fields->x86.map == X86_MAP_VECTOR && code[0] != 0xc5)
        rex = ~code[1] >> 5 & 7;
    unsigned mode = code[at] >> 6, base = code[at] & 7;
    fields->digit = code[at++] >> 3 & 7;
    fields->reg = fields->digit | (rex & REX_R ? 8 : 0);
    fields->in_memory = mode != 3;
    if (fields->in_memory && base == RSP) {
        fields->indexed = (code[at] >> 3 & 7) != RSP || rex & REX_X;
        fields->scale_bits = code[at] >> 6;
        base = code[at++] & 7;
    }
    bool has_base = mode != 0 || base != RBP;
    unsigned displacement_bytes = mode == 2 || !has_base ? 4 : mode == 1;
    base |= rex & REX_B ? 8 : 0;
    fields->direct = fields->in_memory ? NO_REGISTER : base;
    fields->base = fields->in_memory && has_base ? base : NO_REGISTER;
    fields->displacement = read_signed(code + at, displacement_bytes);
    fields->immediate_at = at + displacement_bytes;
}

bool x86_split(const uint8_t *code, size_t available, struct x86_fields *fields)
{
    *fields = (struct x86_fields){ .reg = NO_REGISTER, .direct = NO_REGISTER, .base = NO_REGISTER };
    if (!x86_decode(code, available, &fields->x86))
        return false;
    fields->opcode = code[fields->x86.opcode_at];
    /* Moves to and from control registers have a ModRM byte that means something else. */
    bool control = fields->x86.map == X86_MAP_0F && (fields->opcode & 0xfc) == 0x20;
    if (fields->x86.modrm_at && !control)
        split_modrm(code, fields);
    return true;
}

static void describe_push(struct instruction *instruction, int32_t bytes)
{
    instruction->pushed_bytes = bytes;
    instruction->writes = 0;
    if (bytes < 0) {
        instruction->traits |= TRAIT_ACCESSES_STACK;
        instruction->offset = 0;
    }
}

static void describe_arithmetic(const struct x86_fields *fields, struct instruction *instruction)
{
    enum { ADD, OR, ADC, SBB, AND, SUB, XOR, CMP };
    int64_t immediate = read_signed(instruction->bytes + fields->immediate_at,
                                    fields->x86.length - fields->immediate_at);
    if (fields->digit == ADC || fields->digit == SBB)
        instruction->reads = REGISTER_FLAGS;
    else if (fields->digit == OR && immediate == 0) /* a fence or a stack probe */
        instruction->traits &= ~TRAIT_ACCESSES_STACK;
    if (fields->direct != RSP || fields->opcode == 0x80 || fields->digit == CMP)
        return;
    if (fields->digit == ADD || fields->digit == SUB)
        instruction->pushed_bytes = (int32_t)(fields->digit == SUB ? immediate : -immediate);
    else
        instruction->traits |= TRAIT_LOSES_STACK;
}

static void describe_lea(const struct x86_fields *fields, struct instruction *instruction)
{
    instruction->traits &= TRAIT_SWITCHES_STACK;
    instruction->traits |= fields->x86.rip_at ? TRAIT_TAKES_ADDRESS : 0;
    instruction->writes = 0;
    if (fields->reg == RSP && fields->base == RSP && !fields->indexed)
        instruction->pushed_bytes = (int32_t)(-(int64_t)fields->displacement);
    else if (fields->reg == RSP)
        instruction->traits |= TRAIT_LOSES_STACK;
}

/* Bit 1 of the opcode says which operand is written. */
static void describe_transfer(const struct x86_fields *fields, struct instruction *instruction)
{
    unsigned to = fields->opcode & 2 ? fields->reg : fields->direct;
    unsigned from = fields->opcode & 2 ? fields->direct : fields->reg;
    if (to == RSP)
        instruction->traits |= TRAIT_LOSES_STACK;
    else if (to == RBP && from == RSP && fields->opcode >= 0x89)
        instruction->traits |= TRAIT_SETS_FRAME;
}

static void describe_primary(const struct x86_fields *fields, struct instruction *instruction)
{
    switch (fields->opcode) {
    case 0x01:
    case 0x03:
    case 0x29:
    case 0x2b:
        describe_transfer(fields, instruction);
        break;
    case 0x89:
    case 0x8b:
        describe_transfer(fields, instruction);
        instruction->writes = 0;
        break;
    case 0x10 ... 0x1d: /* adc, sbb */
    case 0x70 ... 0x7f:
    case 0x9f: /* lahf */
    case 0xf5: /* cmc */
        instruction->reads = REGISTER_FLAGS;
        break;
    case 0x50 ... 0x57:
    case 0x68:
    case 0x6a:
    case 0x9c:
        describe_push(instruction, 8);
        break;
    case 0x58 ... 0x5f:
    case 0x8f:
    case 0x9d:
        describe_push(instruction, -8);
        break;
    case 0x80 ... 0x83:
        describe_arithmetic(fields, instruction);
        break;
    case 0x8d:
        describe_lea(fields, instruction);
        break;
    case 0x90:
        if (!(fields->x86.rex & REX_B) && instruction->bytes[0] != 0xf3)
            instruction->traits = TRAIT_PADDING;
        instruction->writes = 0;
        break;
    case X86_BREAKPOINT:
        instruction->traits = TRAIT_PADDING | TRAIT_BREAKPOINT;
        break;
    case 0xcd: /* int */
        instruction->traits = TRAIT_ENTERS_KERNEL;
        break;
    case 0x63:
    case 0x86 ... 0x88:
    case 0x8a:
    case 0x91 ... 0x99:
    case 0xb0 ... 0xbf:
    case 0xc6:
    case 0xc7:
        instruction->writes = 0;
        break;
    case 0xc8: /* enter */
    case 0xc9: /* leave */
        instruction->traits |= TRAIT_LOSES_STACK;
        break;
    case 0xc0:
    case 0xc1:
    case 0xd0 ... 0xd3:
        instruction->reads = fields->digit / 2 == 1 ? REGISTER_FLAGS : 0; /* rcl, rcr */
        break;
    case 0xff:
        if (fields->digit == 6)
            describe_push(instruction, 8);
        break;
    default:
        break;
    }
}

static void describe_secondary(const struct x86_fields *fields, struct instruction *instruction)
{
    const uint32_t endbr64 = 0xfa1e0ff3;
    switch (fields->opcode) {
    case 0x05: /* syscall */
    case 0x34: /* sysenter */
        instruction->traits = TRAIT_ENTERS_KERNEL;
        break;
    case 0x18 ... 0x1f: /* hints, which access nothing */
        instruction->writes = 0;
        instruction->traits = fields->opcode == 0x1f ? TRAIT_PADDING : 0;
        if (fields->x86.length == sizeof endbr64 && word_at(instruction->bytes) == endbr64)
            instruction->traits = TRAIT_LANDING_PAD;
        break;
    case 0x40 ... 0x4f:
    case 0x80 ... 0x9f:
        instruction->reads = REGISTER_FLAGS;
        break;
    case 0x10 ... 0x17:
    case 0x28 ... 0x2d:
    case 0x50 ... 0x7f:
    case 0xb6:
    case 0xb7:
    case 0xbe:
    case 0xbf:
    case 0xc8 ... 0xfe:
        instruction->writes = 0;
        break;
    default:
        break;
    }
}

static bool switches_stack(const struct x86_fields *fields)
{
    if (fields->x86.map != X86_MAP_PRIMARY)
        return false;
    switch (fields->opcode) {
    case 0x5c: /* pop */
    case 0x94: /* xchg */
    case 0xbc: /* mov */
        return !(fields->x86.rex & REX_B);
    case 0x87: /* xchg */
        return fields->reg == RSP || fields->direct == RSP;
    case 0x89: /* mov */
    case 0xc7:
        return fields->direct == RSP;
    case 0x8b: /* mov */
    case 0x8d: /* lea */
        return fields->reg == RSP;
    default:
        return false;
    }
}

static unsigned memory_traits(const struct x86_fields *fields)
{
    if (fields->x86.rip_at)
        return TRAIT_ACCESSES_TARGET;
    if (fields->indexed)
        return fields->scale_bits >= 2 ? TRAIT_READS_TABLE : 0;
    if (fields->base == RSP)
        return TRAIT_ACCESSES_STACK;
    return fields->base == RBP ? TRAIT_ACCESSES_FRAME : 0;
}

bool instruction_decode_x86_64(const struct code_span *code, size_t offset,
                               struct instruction *instruction)
{
    const uint8_t *bytes = code->bytes + offset;
    struct x86_fields fields;
    if (!x86_split(bytes, code->size - offset, &fields)) {
        *instruction = (struct instruction){ .length = 1 };
        return false;
    }
    /* An instruction that is not known to keep the flags is taken to set them. */
    *instruction = (struct instruction){ .bytes = bytes,
                                         .address = code->address + offset,
                                         .offset = fields.displacement,
                                         .traits = memory_traits(&fields),
                                         .length = fields.x86.length,
                                         .flow = x86_flow(bytes, &fields.x86),
                                         .writes = REGISTER_FLAGS };
    if (fields.x86.rip_at || fields.x86.branch_at)
        instruction->target = instruction->address + x86_target_offset(bytes, &fields.x86);
    if (switches_stack(&fields))
        instruction->traits |= TRAIT_SWITCHES_STACK;
    if (fields.x86.map == X86_MAP_PRIMARY)
        describe_primary(&fields, instruction);
    else if (fields.x86.map == X86_MAP_0F)
        describe_secondary(&fields, instruction);
    else if (fields.x86.map == X86_MAP_0F38 && fields.opcode == 0xf6) /* adcx, adox */
        instruction->reads = REGISTER_FLAGS;
    return true;
}
