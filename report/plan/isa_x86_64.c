#include "plan/isa.h"

#include "common/x86_length.h"

#include <string.h>

enum { RSP = 4, RBP = 5, NO_REGISTER = 16, REX_B = 1, REX_X = 2, REX_R = 4, REX_W = 8 };

/* An instruction with its ModRM byte taken apart. */
struct fields {
    struct x86_instruction x86;
    uint8_t opcode;
    uint8_t digit;  /* the middle of ModRM, where it extends the opcode */
    uint8_t reg;    /* the same, as a register */
    uint8_t direct; /* the other operand, if that is a register */
    uint8_t base;   /* if it is memory */
    bool in_memory;
    bool indexed;
    uint8_t scale_bits;
    uint8_t immediate_at;
    int32_t displacement;
};

static int32_t read_signed(const uint8_t *at, size_t bytes)
{
    int32_t value;
    if (bytes != sizeof value)
        return bytes ? (int8_t)*at : 0;
    memcpy(&value, at, sizeof value);
    return value;
}

static void split_modrm(const uint8_t *code, struct fields *fields)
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

static bool split(const uint8_t *code, size_t available, struct fields *fields)
{
    *fields = (struct fields){ .reg = NO_REGISTER, .direct = NO_REGISTER, .base = NO_REGISTER };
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

static void describe_arithmetic(const struct fields *fields, struct instruction *instruction)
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

static void describe_lea(const struct fields *fields, struct instruction *instruction)
{
    instruction->traits = fields->x86.rip_at ? TRAIT_TAKES_ADDRESS : 0;
    instruction->writes = 0;
    if (fields->reg == RSP && fields->base == RSP && !fields->indexed)
        instruction->pushed_bytes = (int32_t)(-(int64_t)fields->displacement);
    else if (fields->reg == RSP)
        instruction->traits |= TRAIT_LOSES_STACK;
}

/* Bit 1 of the opcode says which operand is written. */
static void describe_transfer(const struct fields *fields, struct instruction *instruction)
{
    unsigned to = fields->opcode & 2 ? fields->reg : fields->direct;
    unsigned from = fields->opcode & 2 ? fields->direct : fields->reg;
    if (to == RSP)
        instruction->traits |= TRAIT_LOSES_STACK;
    else if (to == RBP && from == RSP && fields->opcode >= 0x89)
        instruction->traits |= TRAIT_SETS_FRAME;
}

static void describe_primary(const struct fields *fields, struct instruction *instruction)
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
    case 0xcc:
        instruction->traits = TRAIT_PADDING;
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

static void describe_secondary(const struct fields *fields, struct instruction *instruction)
{
    static const uint8_t endbr64[] = { 0xf3, 0x0f, 0x1e, 0xfa };
    switch (fields->opcode) {
    case 0x18 ... 0x1f: /* hints, which access nothing */
        instruction->writes = 0;
        instruction->traits = fields->opcode == 0x1f ? TRAIT_PADDING : 0;
        if (fields->x86.length == sizeof endbr64 &&
            memcmp(instruction->bytes, endbr64, sizeof endbr64) == 0)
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

static unsigned memory_traits(const struct fields *fields)
{
    if (fields->x86.rip_at)
        return TRAIT_ACCESSES_TARGET;
    if (fields->indexed)
        return 0;
    if (fields->base == RSP)
        return TRAIT_ACCESSES_STACK;
    return fields->base == RBP ? TRAIT_ACCESSES_FRAME : 0;
}

static bool decode(const struct code_span *code, size_t offset, struct instruction *instruction)
{
    static const uint8_t flows[] = {
        [X86_FLOW_NEXT] = FLOW_NEXT,
        [X86_FLOW_JUMP] = FLOW_JUMP,
        [X86_FLOW_CONDITIONAL] = FLOW_CONDITIONAL,
        [X86_FLOW_CALL] = FLOW_CALL,
        [X86_FLOW_INDIRECT_JUMP] = FLOW_INDIRECT_JUMP,
        [X86_FLOW_INDIRECT_CALL] = FLOW_INDIRECT_CALL,
        [X86_FLOW_RETURN] = FLOW_RETURN,
        [X86_FLOW_TRAP] = FLOW_TRAP,
    };
    const uint8_t *bytes = code->bytes + offset;
    struct fields fields;
    if (!split(bytes, code->size - offset, &fields)) {
        *instruction = (struct instruction){ .length = 1 };
        return false;
    }
    /* An instruction that is not known to keep the flags is taken to set them. */
    *instruction = (struct instruction){ .bytes = bytes,
                                         .address = code->address + offset,
                                         .offset = fields.displacement,
                                         .traits = memory_traits(&fields),
                                         .length = fields.x86.length,
                                         .flow = flows[x86_flow(bytes, &fields.x86)],
                                         .writes = REGISTER_FLAGS };
    if (fields.x86.rip_at || fields.x86.branch_at)
        instruction->target = instruction->address + x86_target_offset(bytes, &fields.x86);
    if (fields.x86.map == X86_MAP_PRIMARY)
        describe_primary(&fields, instruction);
    else if (fields.x86.map == X86_MAP_0F)
        describe_secondary(&fields, instruction);
    else if (fields.x86.map == X86_MAP_0F38 && fields.opcode == 0xf6) /* adcx, adox */
        instruction->reads = REGISTER_FLAGS;
    return true;
}

/* Returns where the copy begins. */
static uint8_t *copy(struct block *block, const struct instruction *instruction,
                     const struct fields *fields)
{
    size_t at = bytes_append(&block->code, instruction->bytes, instruction->length);
    unsigned rip_at = fields->x86.rip_at;
    if (rip_at)
        ARRAY_PUSH(block->relocations, (struct plan_relocation){ instruction->address + rip_at,
                                                                 at + rip_at, PLAN_X86_LIVE });
    return block->code.items + at;
}

/* The callee must see the return address that it always had. The slot is made by a call all the
   same, so that the processor's return stack stays in step. */
static void push_return_address(struct block *block, const struct instruction *call)
{
    block_append(block, (uint8_t[]){ 0xe8, 1, 0, 0, 0, 0xcc }, 6); /* call 1f; int3; 1: */
    block_set_origin(block, call->address, 8);
    block_append(block, (uint8_t[]){ 0x50 }, 1); /* push %rax */
    block_set_origin(block, call->address, 16);
    block_append(block, (uint8_t[]){ 0x48, 0x8d, 0x05 }, 3); /* lea next(%rip), %rax */
    block_append_field(block, 0, PLAN_X86_REL32, call->address + call->length);
    block_append(block, (uint8_t[]){ 0x48, 0x89, 0x44, 0x24, 0x08 }, 5); /* mov %rax, 8(%rsp) */
    block_append(block, (uint8_t[]){ 0x58 }, 1);                         /* pop %rax */
    block_set_origin(block, call->address, 8);
}

static bool move_conditional(struct block *block, const struct instruction *instruction,
                             const struct fields *fields)
{
    bool is_jcc = fields->x86.map == X86_MAP_0F || (fields->opcode & 0xf0) == 0x70;
    if (is_jcc) {
        block_append(block, (uint8_t[]){ 0x0f, 0x80 | (fields->opcode & 0x0f) }, 2);
        block_append_field(block, 0, PLAN_X86_REL32, instruction->target);
    }
    return is_jcc;
}

static bool enters_kernel(const struct fields *fields)
{
    return fields->x86.map == X86_MAP_0F
               ? fields->opcode == 0x05 || fields->opcode == 0x34
               : fields->x86.map == X86_MAP_PRIMARY && fields->opcode == 0xcd;
}

static bool move(struct block *block, const struct instruction *instruction)
{
    enum { NEAR_CALL = 2, NEAR_JUMP = 4, CALL_TO_JUMP = (NEAR_CALL ^ NEAR_JUMP) << 3 };
    struct fields fields;
    if (!split(instruction->bytes, instruction->length, &fields) || enters_kernel(&fields))
        return false;

    switch (instruction->flow) {
    case FLOW_TRAP:
        return false;
    case FLOW_CONDITIONAL:
        return move_conditional(block, instruction, &fields);
    case FLOW_CALL:
        push_return_address(block, instruction);
        /* fall through */
    case FLOW_JUMP:
        isa_append_jump(&isa_x86_64, block, instruction->target);
        return true;
    case FLOW_INDIRECT_CALL:
        if (fields.digit != NEAR_CALL || fields.base == RSP)
            return false;
        push_return_address(block, instruction);
        copy(block, instruction, &fields)[fields.x86.modrm_at] ^= CALL_TO_JUMP;
        return true;
    default:
        copy(block, instruction, &fields);
        return true;
    }
}

/* Position-independent tables hold distances from the table, or from a label for `&&a - &&b`. */
static void find_jump_tables(const struct code_span *function, struct jump_tables *tables)
{
    uint64_t labels[4];
    size_t label_count = 0, first = tables->count;
    struct fields fields;
    for (size_t at = 0; split(function->bytes + at, function->size - at, &fields);
         at += fields.x86.length) {
        if (fields.x86.rip_at && fields.x86.map == X86_MAP_PRIMARY && fields.opcode == 0x8d) {
            uint64_t target =
                function->address + at + x86_target_offset(function->bytes + at, &fields.x86);
            if (target - function->address >= function->size)
                ARRAY_PUSH(*tables, (struct jump_table){ target, target, 4, 0, true });
            else if (label_count < LENGTH_OF(labels))
                labels[label_count++] = target;
        } else if (fields.indexed && fields.base == NO_REGISTER && fields.scale_bits >= 2) {
            bool pointers = fields.scale_bits == 3;
            uint64_t table = fields.displacement;
            ARRAY_PUSH(*tables, (struct jump_table){ table, pointers ? 0 : table, pointers ? 8 : 4,
                                                     0, true });
        }
    }
    for (size_t i = first, end = tables->count; i < end; i++)
        for (size_t label = 0; label < label_count; label++)
            ARRAY_PUSH(*tables,
                       (struct jump_table){ tables->items[i].address, labels[label], 4, 0, true });
}

const struct isa isa_x86_64 = {
    .decode = decode,
    .move = move,
    .find_jump_tables = find_jump_tables,
    .dwarf_stack_pointer = 7,
    .dwarf_frame_pointer = 6,
    .dwarf_spare_register = 16, /* the return address */
    .jump_bytes = 5,
    .jump_opcode = 0xe9,
    .jump_kind = PLAN_X86_REL32,
    .short_jump_opcode = 0xeb,
    .filler = 0xcc,
    .island = { 0xff, 0x25, 2, 0, 0, 0, 0xcc, 0xcc }, /* jmp *2(%rip) */
    .reach_bytes = INT32_MAX,
};
