/* A binary's functions, from its symbol tables and its debug file's. The PLT and other stubs are
   not functions. Addresses are ELF addresses with no Thumb bit. Results live as long as the
   finder. */
#ifndef AUDITPROF_SYMBOLS_FUNCTION_TABLE_H
#define AUDITPROF_SYMBOLS_FUNCTION_TABLE_H

#include "symbols/symbol_index.h"

/* Sorted by address. Aliases are adjacent, with the name to show first. */
const struct function_symbol *function_table(struct binary *binary, size_t *count);

/* Finds the function whose bytes include `address`. In stripped code the unwind tables give its
   bounds, and the name is NULL. */
bool function_at(struct binary *binary, uint64_t address, struct function_symbol *function);

/* Whether `address` is in the PLT or another stub. */
bool function_is_stub(struct binary *binary, uint64_t address);

/* The stub outside the PLT that starts at `address`, or NULL. */
const struct function_symbol *function_stub_at(struct binary *binary, uint64_t address);

/* By exact mangled name, preferring an exported one's default version; NULL if there is none. */
const struct function_symbol *function_named(struct binary *binary, const char *name);

/* Where the code of a recorded function starts; 0 if unknown. `recorded_address` is the one in
   struct function. Without it the name must do, and the variant of an IFUNC is unknown. */
uint64_t function_that_ran(struct binary *binary, const char *name, uint64_t recorded_address);

/* Whether any alias of the function that starts at `address` has this name. */
bool function_has_name(struct binary *binary, uint64_t address, const char *name);

/* The label of the function that holds `address`, or else of the address itself. */
const char *function_label_at(struct binary *binary, uint64_t address);

/* Its name, or else "library+0xaddress". */
const char *function_label(struct binary *binary, const struct function_symbol *function);

#endif
