/* Names the functions that a binary reaches through its PLT and GOT. */
#ifndef AUDITPROF_SYMBOLS_IMPORTS_H
#define AUDITPROF_SYMBOLS_IMPORTS_H

#include "symbols/branch.h"

struct import {
    uint64_t slot;
    const char *name;    /* NULL if the function is the binary's own */
    uint64_t own_target; /* that function, or its resolver */
    bool ifunc;
    bool pointers_use_plt; /* a pointer to the function is the address of its PLT entry */
};

const struct import *import_at_slot(struct binary *binary, uint64_t slot);

/* What a call or jump leads to, or NULL. */
const struct import *import_of_branch(struct binary *binary, const struct branch *branch);

/* The binary's own code that a branch surely leads to, or 0. Rust calls much of it through slots.
 */
uint64_t branch_destination(struct binary *binary, const struct branch *branch);

/* Whether pointers to `name` lead to this binary's PLT, so that calls through them are recorded. */
bool import_has_pointer(struct binary *binary, const char *name);

bool import_is_jumped_to(struct binary *binary, const char *name);

/* The jump to `name`, if all of the binary's code has only one; else NULL. */
const struct branch *import_only_jump(struct binary *binary, const char *name);

#endif
