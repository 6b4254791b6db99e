/* Finds and retargets the instructions that read a function's address from the global offset table.
   All of it runs under the loader's lock, before the object's code does. An architecture provides
   it all for ARCH_PATCHES_GOT_CALLS, and all but the proof for ARCH_EARLY_BINDING_TAG. */
#ifndef AUDITPROF_ARCH_GOT_CODE_H
#define AUDITPROF_ARCH_GOT_CODE_H

#include "common/eh_frame.h"

enum got_use {
    GOT_USE_ADDRESS,       /* the program may see the value, so it must stay the real one */
    GOT_USE_CALL,          /* proven to be an instruction that only calls the value */
    GOT_USE_UNPROVEN_CALL, /* looks like a call, but may be data, or may leak the value too */
};

/* Bytes in code that would refer to a slot if they were an instruction's operand. */
struct got_reference {
    uintptr_t operand;
    uintptr_t slot;
    enum got_use use;
};

struct got_function {
    const uint8_t *code;
    uint32_t bytes;
    bool has_unknown_entries;          /* compiled code jumps into it at places not listed here */
    const struct eh_landing *landings; /* sorted */
    size_t landing_count;
};

enum { GOT_SCRATCH_BYTES_PER_CODE_BYTE = 6 };

/* Finds the first operand after `from` and before `to` that refers to a slot in [first_slot,
   last_slot], and sets its use from the bytes beside it. Only a linker's own stub comes back as
   GOT_USE_CALL, and only below `stubs_end`. */
bool arch_find_got_reference(uintptr_t from, uintptr_t to, uintptr_t stubs_end,
                             uintptr_t first_slot, uintptr_t last_slot,
                             struct got_reference *reference);

/* Whether these 16 bytes begin a PLT or another table of a linker's stubs. */
bool arch_is_linker_stub(const uint8_t *code);

/* Settles the uses of references that lie in the function. `scratch` is aligned for any type. */
void arch_prove_got_references(const struct got_function *function,
                               struct got_reference *references, size_t count, void *scratch);

/* Makes a GOT_USE_CALL in writable code read `slot` instead, which is within 2 GB of it. */
void arch_retarget_got_reference(const struct got_reference *reference, uintptr_t slot);

#endif
