/* Attributes of DWARF's entries. Use these, not libdw's functions that follow references: it looks
   for those of `dwz -5` in the wrong file. */
#ifndef AUDITPROF_SYMBOLS_DIE_H
#define AUDITPROF_SYMBOLS_DIE_H

#include <elfutils/libdw.h>

/* Moves to the entry that an attribute refers to. Returns false, and stays, if there is none. */
bool die_follow(Dwarf_Die *die, unsigned name);

/* The end of the chain of abstract origins and specifications. */
Dwarf_Die die_declaration(Dwarf_Die die);

/* These look along that chain. A missing text is NULL. */
bool die_has(const Dwarf_Die *die, unsigned name);
const char *die_text(const Dwarf_Die *die, unsigned name);
const char *die_linkage_name(const Dwarf_Die *die);

#endif
