/* What patching needs of an instruction set. Freestanding and signal-safe. */
#ifndef AUDITPROF_COMMON_ISA_H
#define AUDITPROF_COMMON_ISA_H

#include "instruction.h"
#include "moved_code.h"

struct isa {
    instruction_decoder *decode;
    /* Appends code that does the same elsewhere. A call returns to its old place. */
    bool (*move)(struct moved_code *moved, const struct instruction *instruction);

    bool patches_only_padding; /* if so, `move` is NULL */
    bool has_link_register;
    uint8_t mode_bit; /* set in pointers to its code */
    uint8_t dwarf_stack_pointer;
    uint8_t dwarf_frame_pointer;
    uint8_t dwarf_spare_register; /* 0 where unwinding does not use DWARF */

    /* A jump is its opcode, if it has one, and then a field of four bytes. */
    uint8_t jump_bytes;
    uint8_t jump_opcode;
    uint8_t jump_kind;         /* enum plan_relocation_kind */
    uint8_t short_jump_opcode; /* takes a distance of one byte; 0 if there is none */
    uint8_t filler;
    uint8_t landing_pad[4];
    uint8_t island[PLAN_ISLAND_STUB_AT];
    uint32_t reach_bytes;
};

extern const struct isa isa_x86_64, isa_aarch64;

/* The planner and the ARM module each define these, with a decoder of their own. The islands are
   `ldr pc, [pc]` and `ldr.w pc, [pc, #4]`. */
extern const struct isa isa_arm, isa_thumb;
#define ISA_ARM_JUMPS                                                         \
    .has_link_register = true, .jump_bytes = 4, .jump_kind = PLAN_ARM_BRANCH, \
    .island = { 0x00, 0xf0, 0x9f, 0xe5 }, .reach_bytes = 1 << 25
#define ISA_THUMB_JUMPS                                                                        \
    .has_link_register = true, .mode_bit = 1, .jump_bytes = 4, .jump_kind = PLAN_THUMB_BRANCH, \
    .island = { 0xdf, 0xf8, 0x04, 0xf0 }, .reach_bytes = 1 << 24

static inline void isa_append_jump(const struct isa *isa, struct moved_code *moved, uint64_t target)
{
    moved_append(moved, &isa->jump_opcode, isa->jump_bytes - PLAN_FIELD_BYTES);
    moved_append_field(moved, 0, isa->jump_kind, target);
}

#endif
