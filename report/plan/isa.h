/* What the planner needs of an instruction set. x86-64 and AArch64 are decoded by hand, as every
   instruction of an object is looked at; ARMv7, where only padding is patched, by Capstone. */
#ifndef AUDITPROF_PLAN_ISA_H
#define AUDITPROF_PLAN_ISA_H

#include "common/instruction.h"
#include "plan/block.h"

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
    instruction_decoder *decode;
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
