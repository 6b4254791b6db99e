/* DWARF's nesting of units, functions and inlined functions, indexed by address. A scope's inside
   is read when an address first falls in it. */
#ifndef AUDITPROF_SYMBOLS_SCOPE_H
#define AUDITPROF_SYMBOLS_SCOPE_H

#include "symbols/binary_private.h"

#include <elfutils/libdw.h>

struct scope {
    Dwarf_Die die;
    struct scope *parent;
    struct scope *unit;                /* itself, for a unit */
    const struct address_list *inside; /* NULL until read */
    bool searched_deeply;
    /* In a unit: the linker moves functions that it discards to address 0, so their line rows are
       mixed with those of any real code below this. */
    uint64_t discarded_end;
};

/* The innermost one, or NULL. */
struct scope *scope_at(struct binary *binary, uint64_t address);

/* A function's mangled name, or else its name with its namespaces and classes; NULL if none. */
const char *scope_name(struct store *store, struct scope *scope);

/* Whether the function asks debuggers to pass over it. */
bool scope_is_wrapper(struct scope *scope);

/* These look through to the entry's declaration, and return NULL if it has none either. */
const char *die_text(Dwarf_Die *die, unsigned name);
const char *die_linkage_name(Dwarf_Die *die);

#endif
