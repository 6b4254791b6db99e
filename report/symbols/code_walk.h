/* Steps through a function, telling instructions from the data that ARM keeps among them. */
#ifndef AUDITPROF_SYMBOLS_CODE_WALK_H
#define AUDITPROF_SYMBOLS_CODE_WALK_H

#include "symbols/branch.h"
#include "symbols/function_table.h"

struct code_step {
    struct branch branch; /* its address and size are set for data too */
    enum instruction_set set;
    bool is_data;
};

/* Covers every byte of the function that the file holds, up to `max_bytes`. */
void code_walk(struct binary *binary, const struct function_symbol *function, size_t max_bytes,
               void (*visit)(void *context, const struct code_step *step), void *context);

/* The function's calls, jumps and loads from fixed addresses, as struct branch. */
const struct address_list *code_branches(struct binary *binary,
                                         const struct function_symbol *function);

#endif
