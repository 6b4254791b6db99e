/* Evaluates the DWARF expressions that unwind tables use. */
#ifndef AUDITPROF_SAMPLER_EXPRESSION_H
#define AUDITPROF_SAMPLER_EXPRESSION_H

#include "sampler/registers.h"

#include <elfutils/libdw.h>

struct machine_state {
    struct registers registers;
    uintptr_t frame_address;
    bool (*read)(void *memory, uintptr_t address, uintptr_t *word);
    void *memory;
};

/* Each returns false if memory cannot be read, or the expression is faulty or branches. */
bool expression_value(const struct machine_state *state, const Dwarf_Op *operations, size_t count,
                      uintptr_t *value);

/* For one that says where a value is kept. */
bool expression_contents(const struct machine_state *state, const Dwarf_Op *operations,
                         size_t count, uintptr_t *value);

#endif
