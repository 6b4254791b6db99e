/* Finds the tables that a function's indirect jumps may use. */
#ifndef AUDITPROF_PLAN_JUMP_TABLES_H
#define AUDITPROF_PLAN_JUMP_TABLES_H

#include "plan/code_map.h"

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

/* For x86-64 and AArch64. */
void jump_tables_find(const struct instructions *instructions, struct jump_tables *tables);

#endif
