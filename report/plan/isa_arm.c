/* ARMv7, where the planner patches only padding. Capstone decodes it. */
#include "common/isa.h"

#include <capstone.h>
#include <pthread.h>
#include <string.h>

struct decoder {
    csh handle;
    cs_insn *decoded; /* NULL if Capstone was built without ARM */
};

/* Only one thread plans at a time. */
static struct decoder arm_decoder, thumb_decoder;

static void open_decoder(struct decoder *decoder, cs_mode mode)
{
    if (cs_open(CS_ARCH_ARM, mode, &decoder->handle) != CS_ERR_OK)
        return;
    cs_option(decoder->handle, CS_OPT_DETAIL, CS_OPT_ON);
    decoder->decoded = cs_malloc(decoder->handle);
}

static void open_decoders(void)
{
    open_decoder(&arm_decoder, CS_MODE_ARM);
    open_decoder(&thumb_decoder, CS_MODE_THUMB);
}

static unsigned watched(int capstone_register)
{
    if (capstone_register == ARM_REG_R12)
        return REGISTER_IP0;
    return capstone_register == ARM_REG_LR ? REGISTER_LINK : 0;
}

/* Capstone leaves some operands' access unset; of those, the first is the result. */
static bool is_written(const cs_insn *decoded, int index)
{
    unsigned access = decoded->detail->arm.operands[index].access;
    if (decoded->id == ARM_INS_PUSH || decoded->id == ARM_INS_POP)
        return decoded->id == ARM_INS_POP;
    return access ? access & CS_AC_WRITE : index == 0;
}

/* Returns whether the instruction writes the program counter. */
static bool describe_operands(const cs_insn *decoded, uint64_t pc, struct instruction *instruction)
{
    const cs_arm *arm = &decoded->detail->arm;
    bool writes_pc = false, on_stack = decoded->id == ARM_INS_PUSH;
    for (int i = 0; i < arm->op_count; i++) {
        const cs_arm_op *operand = &arm->operands[i];
        if (operand->type == ARM_OP_IMM) {
            instruction->target = (uint32_t)operand->imm;
        } else if (operand->type == ARM_OP_MEM) {
            instruction->reads |= watched(operand->mem.base) | watched(operand->mem.index);
            on_stack |= operand->mem.base == ARM_REG_SP;
            if (operand->mem.base == ARM_REG_PC) {
                instruction->traits |= TRAIT_ACCESSES_TARGET;
                instruction->target = pc + operand->mem.disp;
                if (!operand->mem.index)
                    instruction->target &= ~(uint64_t)3;
            }
        } else if (operand->type == ARM_OP_REG && is_written(decoded, i)) {
            instruction->writes |= watched(operand->reg);
            writes_pc |= operand->reg == ARM_REG_PC;
        } else if (operand->type == ARM_OP_REG) {
            instruction->reads |= watched(operand->reg);
        }
    }
    if (on_stack && instruction->reads & REGISTER_LINK)
        instruction->traits |= TRAIT_SAVES_LINK;
    return writes_pc;
}

static enum flow flow_of(const cs_insn *decoded, bool writes_pc)
{
    const cs_arm *arm = &decoded->detail->arm;
    bool always = arm->cc == ARM_CC_AL || arm->cc == ARM_CC_INVALID;
    switch (decoded->id) {
    case ARM_INS_BL:
    case ARM_INS_BLX:
        return arm->operands[0].type == ARM_OP_IMM ? FLOW_CALL : FLOW_INDIRECT_CALL;
    case ARM_INS_B:
        return always ? FLOW_JUMP : FLOW_CONDITIONAL;
    case ARM_INS_CBZ:
    case ARM_INS_CBNZ:
        return FLOW_CONDITIONAL;
    case ARM_INS_BX:
    case ARM_INS_TBB:
    case ARM_INS_TBH:
        return always ? FLOW_INDIRECT_JUMP : FLOW_NEXT;
    default:
        if (!writes_pc || !always)
            return FLOW_NEXT;
        return decoded->id == ARM_INS_POP ? FLOW_RETURN : FLOW_INDIRECT_JUMP;
    }
}

static bool is_padding(const cs_insn *decoded)
{
    const cs_arm *arm = &decoded->detail->arm;
    const cs_arm_op *operands = arm->operands;
    /* Capstone 5 gives a nop the ID of any other hint. */
    return strcmp(decoded->mnemonic, "nop") == 0 || strcmp(decoded->mnemonic, "nop.w") == 0 ||
           (decoded->id == ARM_INS_MOV && !arm->update_flags && arm->op_count == 2 &&
            operands[1].type == ARM_OP_REG && operands[1].shift.type == ARM_SFT_INVALID &&
            operands[0].reg == operands[1].reg && operands[0].reg != ARM_REG_PC);
}

static bool decode_with(const struct decoder *decoder, unsigned unit_bytes,
                        const struct code_span *code, size_t offset,
                        struct instruction *instruction)
{
    static pthread_once_t opened = PTHREAD_ONCE_INIT;
    pthread_once(&opened, open_decoders);

    const uint8_t *bytes = code->bytes + offset;
    size_t available = code->size - offset;
    uint64_t address = code->address + offset;
    *instruction = (struct instruction){ .bytes = bytes, .address = address, .length = unit_bytes };
    cs_insn *decoded = decoder->decoded;
    if (!decoded || !cs_disasm_iter(decoder->handle, &bytes, &available, &address, decoded))
        return false;

    instruction->length = decoded->size;
    bool writes_pc = describe_operands(decoded, instruction->address + 2 * unit_bytes, instruction);
    instruction->flow = flow_of(decoded, writes_pc);
    if (decoded->id == ARM_INS_BX && instruction->reads & REGISTER_LINK) {
        instruction->reads = 0;
        instruction->flow = instruction->flow == FLOW_NEXT ? FLOW_NEXT : FLOW_RETURN;
    }
    if (instruction_calls(instruction))
        instruction->writes = REGISTER_LINK;
    if (is_padding(decoded))
        instruction->traits = TRAIT_PADDING;
    return true;
}

static bool decode_arm(const struct code_span *code, size_t offset, struct instruction *instruction)
{
    return decode_with(&arm_decoder, 4, code, offset, instruction);
}

static bool decode_thumb(const struct code_span *code, size_t offset,
                         struct instruction *instruction)
{
    return decode_with(&thumb_decoder, 2, code, offset, instruction);
}

const struct isa isa_arm = { .decode = decode_arm, .patches_only_padding = true, ISA_ARM_JUMPS };
const struct isa isa_thumb = { .decode = decode_thumb,
                               .patches_only_padding = true,
                               ISA_THUMB_JUMPS };
