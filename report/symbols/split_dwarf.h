/* With -gsplit-dwarf a binary keeps a skeleton of each unit: its addresses and lines. Its functions
   are in a .dwo file, or in a .dwp package of them all. libdw reads those, and checks that they are
   from the same build. */
#ifndef AUDITPROF_SYMBOLS_SPLIT_DWARF_H
#define AUDITPROF_SYMBOLS_SPLIT_DWARF_H

#include "symbols/binary.h"

#include <elfutils/libdw.h>

/* Opens `dwarf`, whose file is at `path`, a second time, so that libdw looks where the split files
   are. The caller ends the result. NULL if it has no skeleton, or if no such place was found. */
Dwarf *split_dwarf_reopen(struct binary *binary, Dwarf *dwarf, const char *path);

/* The entry that holds a unit's functions: its own, or else the split unit's. If that cannot be
   read, the skeleton must do, and a notice says why. */
Dwarf_Die split_dwarf_unit(struct binary *binary, Dwarf_Die *unit);

#endif
