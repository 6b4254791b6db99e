#include "plan/isa.h"

#include "common/x86_fields.h"

/* Returns where the copy begins. */
static uint8_t *copy(struct block *block, const struct instruction *instruction,
                     const struct x86_fields *fields)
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
                             const struct x86_fields *fields)
{
    bool is_jcc = fields->x86.map == X86_MAP_0F || (fields->opcode & 0xf0) == 0x70;
    if (is_jcc) {
        block_append(block, (uint8_t[]){ 0x0f, 0x80 | (fields->opcode & 0x0f) }, 2);
        block_append_field(block, 0, PLAN_X86_REL32, instruction->target);
    }
    return is_jcc;
}

static bool move(struct block *block, const struct instruction *instruction)
{
    enum { NEAR_CALL = 2, NEAR_JUMP = 4, CALL_TO_JUMP = (NEAR_CALL ^ NEAR_JUMP) << 3 };
    struct x86_fields fields;
    if (!x86_split(instruction->bytes, instruction->length, &fields) ||
        instruction->traits & TRAIT_ENTERS_KERNEL)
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
    struct x86_fields fields;
    for (size_t at = 0; x86_split(function->bytes + at, function->size - at, &fields);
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
    .decode = instruction_decode_x86_64,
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
