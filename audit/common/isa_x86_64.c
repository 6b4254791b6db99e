#include "isa.h"

#include "x86_fields.h"

/* Returns where the copy begins. */
static uint8_t *copy(struct moved_code *moved, const struct instruction *instruction,
                     const struct x86_fields *fields)
{
    unsigned rip_at = fields->x86.rip_at;
    if (rip_at)
        moved_refer(moved, moved->size + rip_at, PLAN_X86_COPIED, instruction->address + rip_at);
    return moved_append(moved, instruction->bytes, instruction->length);
}

/* The callee must see the return address that it always had. The slot is made by a call all the
   same, so that the processor's return stack stays in step. */
static void push_return_address(struct moved_code *moved, const struct instruction *call)
{
    moved_append(moved, (uint8_t[]){ 0xe8, 1, 0, 0, 0, 0xcc }, 6); /* call 1f; int3; 1: */
    moved_set_origin(moved, call->address, 8);
    moved_append(moved, (uint8_t[]){ 0x50 }, 1); /* push %rax */
    moved_set_origin(moved, call->address, 16);
    moved_append(moved, (uint8_t[]){ 0x48, 0x8d, 0x05 }, 3); /* lea next(%rip), %rax */
    moved_append_field(moved, 0, PLAN_X86_REL32, call->address + call->length);
    moved_append(moved, (uint8_t[]){ 0x48, 0x89, 0x44, 0x24, 0x08 }, 5); /* mov %rax, 8(%rsp) */
    moved_append(moved, (uint8_t[]){ 0x58 }, 1);                         /* pop %rax */
    moved_set_origin(moved, call->address, 8);
}

static bool move_conditional(struct moved_code *moved, const struct instruction *instruction,
                             const struct x86_fields *fields)
{
    bool is_jcc = fields->x86.map == X86_MAP_0F || (fields->opcode & 0xf0) == 0x70;
    if (is_jcc) {
        moved_append(moved, (uint8_t[]){ 0x0f, 0x80 | (fields->opcode & 0x0f) }, 2);
        moved_append_field(moved, 0, PLAN_X86_REL32, instruction->target);
    }
    return is_jcc;
}

static bool move(struct moved_code *moved, const struct instruction *instruction)
{
    enum { NEAR_CALL = 2, NEAR_JUMP = 4, CALL_TO_JUMP = (NEAR_CALL ^ NEAR_JUMP) << 3 };
    struct x86_fields fields;
    if (!x86_split(instruction->bytes, instruction->length, &fields))
        return false;

    switch (instruction->flow) {
    case FLOW_TRAP:
        return false;
    case FLOW_CONDITIONAL:
        return move_conditional(moved, instruction, &fields);
    case FLOW_CALL:
        push_return_address(moved, instruction);
        /* fall through */
    case FLOW_JUMP:
        isa_append_jump(&isa_x86_64, moved, instruction->target);
        return true;
    case FLOW_INDIRECT_CALL:
        if (fields.digit != NEAR_CALL || fields.base == RSP)
            return false;
        push_return_address(moved, instruction);
        copy(moved, instruction, &fields)[fields.x86.modrm_at] ^= CALL_TO_JUMP;
        return true;
    default:
        copy(moved, instruction, &fields);
        return true;
    }
}

const struct isa isa_x86_64 = {
    .decode = instruction_decode_x86_64,
    .move = move,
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
