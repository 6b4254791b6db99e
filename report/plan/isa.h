/* What the planner needs of an instruction set. x86-64 and AArch64 are decoded by hand, as every
   instruction of an object is looked at; ARMv7, where only padding is patched, by Capstone. */
#ifndef AUDITPROF_PLAN_ISA_H
#define AUDITPROF_PLAN_ISA_H

#include "plan/block.h"

enum flow {
    FLOW_NEXT,
    FLOW_CONDITIONAL,
    FLOW_CALL,
    FLOW_INDIRECT_CALL,
    /* From here on, the next instruction does not follow. */
    FLOW_JUMP,
    FLOW_INDIRECT_JUMP,
    FLOW_RETURN,
    FLOW_TRAP,
};

enum trait {
    TRAIT_PADDING = 1 << 0,
    TRAIT_LANDING_PAD = 1 << 1,      /* only marks where an indirect call may land */
    TRAIT_ALSO_LANDING_PAD = 1 << 2, /* does that as well as its own work */
    TRAIT_TAKES_ADDRESS = 1 << 3,    /* of `target` */
    TRAIT_ACCESSES_TARGET = 1 << 4,
    TRAIT_SAVES_LINK = 1 << 5,     /* on the stack */
    TRAIT_SETS_FRAME = 1 << 6,     /* copies the stack pointer to the frame pointer */
    TRAIT_LOSES_STACK = 1 << 7,    /* changes the stack pointer by an unknown amount */
    TRAIT_ACCESSES_STACK = 1 << 8, /* at the stack pointer plus `offset` */
    TRAIT_ACCESSES_FRAME = 1 << 9, /* at the frame pointer plus `offset` */
};

enum watched_register {
    /* Any call may change these under the ABI, and a profiled call does. */
    REGISTER_FLAGS = 1 << 0,
    REGISTER_IP0 = 1 << 1,
    REGISTER_IP1 = 1 << 2,
    REGISTERS_SCRATCH = REGISTER_FLAGS | REGISTER_IP0 | REGISTER_IP1,
    REGISTER_LINK = 1 << 3,
};

struct instruction {
    const uint8_t *bytes;
    uint64_t address;
    uint64_t target; /* of a direct branch or call, or as the traits say */
    int32_t offset;
    int32_t pushed_bytes; /* x86-64 only; negative if it pops */
    uint16_t traits;
    uint8_t length;
    uint8_t flow;
    uint8_t reads; /* enum watched_register */
    uint8_t writes;
};

static inline bool instruction_ends_flow(const struct instruction *instruction)
{
    return instruction->flow >= FLOW_JUMP;
}

static inline bool instruction_calls(const struct instruction *instruction)
{
    return instruction->flow == FLOW_CALL || instruction->flow == FLOW_INDIRECT_CALL;
}

static inline bool instruction_branches(const struct instruction *instruction)
{
    return instruction->flow == FLOW_CONDITIONAL || instruction->flow == FLOW_JUMP;
}

struct code_span {
    const uint8_t *bytes;
    uint64_t address;
    size_t size;
};

/* What may be a jump table, of unknown length. An entry leads to base + (entry << shift). */
struct jump_table {
    uint64_t address;
    uint64_t base;
    uint8_t entry_bytes;
    uint8_t shift;
    bool is_signed;
};

struct jump_tables {
    struct jump_table *items;
    size_t count, capacity;
};

struct isa {
    /* Decodes the instruction at `offset`. On failure, only `length` is set: how far to skip. */
    bool (*decode)(const struct code_span *code, size_t offset, struct instruction *instruction);
    /* Appends code that does the same in the block. A call returns to its old place. */
    bool (*move)(struct block *block, const struct instruction *instruction);
    void (*find_jump_tables)(const struct code_span *function, struct jump_tables *tables);

    bool patches_only_padding; /* if so, `move` and `find_jump_tables` are NULL */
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

extern const struct isa isa_x86_64, isa_aarch64, isa_arm, isa_thumb;

/* NULL for a machine that cannot be planned. */
const struct isa *isa_for(unsigned machine, bool thumb);

void isa_append_jump(const struct isa *isa, struct block *block, uint64_t target);

#endif
