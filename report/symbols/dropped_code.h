/* A linker that drops code keeps its DWARF, and gives it the address 0. In a position-independent
   binary it then lies over the code that was kept. */
#ifndef AUDITPROF_SYMBOLS_DROPPED_CODE_H
#define AUDITPROF_SYMBOLS_DROPPED_CODE_H

#include <elfutils/libdw.h>

/* Moves dropped code out of the way in a unit's line table, in this process's copy of the file.
   Call it before libdw reads the table, which sorts the rows of all code into one list. */
void dropped_code_move_lines(Dwarf_Die *unit);

#endif
