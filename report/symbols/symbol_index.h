/* A binary's function symbols by address. Naming one address in a large library must take about a
   millisecond, so one pass deals the symbols into buckets of neighbouring addresses, and a bucket
   is named and sorted only when it is first needed. */
#ifndef AUDITPROF_SYMBOLS_SYMBOL_INDEX_H
#define AUDITPROF_SYMBOLS_SYMBOL_INDEX_H

#include "symbols/binary.h"

struct function_symbol {
    uint64_t address;
    uint64_t size;    /* as the symbol says, which may be 0; never 0 from function_at */
    const char *name; /* mangled, with no version; NULL only from function_at */
    /* Only a stub has one: see stub_name_target. */
    const char *stub_target;
    bool thumb;
    bool exported; /* in the dynamic symbol table */
    bool ifunc;    /* the code is the resolver's */
    bool local;
    bool superseded; /* exported only under an old symbol version */
};

/* The symbols at one address, with the name to show first. `count` is 0 if there are none. */
struct aliases {
    const struct function_symbol *symbols;
    size_t count;
};

/* The nearest symbols at or below `address`, or above it. */
struct aliases symbol_index_floor(struct binary *binary, uint64_t address);
struct aliases symbol_index_above(struct binary *binary, uint64_t address);

/* Higher for a name that other objects can call. */
static inline int symbol_visibility(const struct function_symbol *symbol)
{
    return symbol->exported + (symbol->exported && !symbol->superseded);
}

#endif
