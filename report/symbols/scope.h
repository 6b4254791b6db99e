/* DWARF's nesting of units, functions and inlined functions, indexed by address. A scope's inside
   is read when an address first falls in it. */
#ifndef AUDITPROF_SYMBOLS_SCOPE_H
#define AUDITPROF_SYMBOLS_SCOPE_H

#include "symbols/binary.h"

#include <elfutils/libdw.h>

struct scope {
    Dwarf_Die die;
    struct scope *parent;
    struct scope *unit;                /* itself, for a unit */
    const struct address_list *inside; /* NULL until read */
    bool searched_deeply;
    /* The rest is for a unit. */
    Dwarf_Die skeleton;   /* what the binary has of it; the same as `die` unless DWARF is split */
    uint64_t dropped_end; /* the DWARF of code that the linker dropped claims addresses below it */
};

/* The innermost one, or NULL. */
struct scope *scope_at(struct binary *binary, uint64_t address);

/* A function's mangled name, or else its name with its namespaces and classes; NULL if none. */
const char *scope_name(struct store *store, struct scope *scope);

/* Whether the function asks debuggers to pass over it. */
bool scope_is_wrapper(struct scope *scope);

#endif
