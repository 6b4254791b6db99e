/* A binary's functions, from its symbol tables and its debug file's. Addresses are ELF addresses
   with no Thumb bit. Results live as long as the finder. */
#ifndef AUDITPROF_SYMBOLS_FUNCTION_TABLE_H
#define AUDITPROF_SYMBOLS_FUNCTION_TABLE_H

#include "symbols/binary.h"

struct function_symbol {
    uint64_t address;
    uint64_t size;    /* as the symbol says, which may be 0; never 0 from function_at */
    const char *name; /* mangled, with no version; NULL only from function_at */
    bool thumb;
    bool exported; /* in the dynamic symbol table */
    bool ifunc;    /* the code is the resolver's */
    bool local;
    bool superseded; /* exported only under an old symbol version */
};

/* Sorted by address. Aliases are adjacent, with the name to show first. */
const struct function_symbol *function_table(struct binary *binary, size_t *count);

/* Finds the function whose bytes include `address`. In stripped code the unwind tables give its
   bounds, and the name is NULL. */
bool function_at(struct binary *binary, uint64_t address, struct function_symbol *function);

/* By exact mangled name, preferring an exported one's default version; NULL if there is none. */
const struct function_symbol *function_named(struct binary *binary, const char *name);

/* Where the code of a recorded function starts; 0 if unknown. `recorded_address` is the one in
   struct function. Without it the name must do, and the variant of an IFUNC is unknown. */
uint64_t function_that_ran(struct binary *binary, const char *name, uint64_t recorded_address);

/* Whether any alias of the function that starts at `address` has this name. */
bool function_has_name(struct binary *binary, uint64_t address, const char *name);

/* Its name, or else "library+0xaddress". */
const char *function_label(struct binary *binary, const struct function_symbol *function);

#endif
