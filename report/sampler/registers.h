/* The registers that a sample holds. They go by DWARF's numbers. */
#ifndef AUDITPROF_SAMPLER_REGISTERS_H
#define AUDITPROF_SAMPLER_REGISTERS_H

#include <stdint.h>

enum { MAX_REGISTERS = 33 };

struct registers {
    uintptr_t values[MAX_REGISTERS];
};

struct register_set {
    unsigned machine;     /* ELF e_machine */
    uint64_t kernel_mask; /* a bit for each register, by the kernel's number */
    unsigned count;
    const uint8_t *numbers; /* for each of those bits, from the lowest; NULL if they agree */
    unsigned fp, sp, pc;
    uint64_t code_bits; /* of a return address: neither a signature nor the Thumb bit */
};

/* Of the processor that this program was built for; NULL if the sampler does not know it. */
const struct register_set *registers_native(void);

#endif
