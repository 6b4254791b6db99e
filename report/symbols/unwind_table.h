/* Function bounds from .eh_frame, which stripping keeps. ARM's own table is of no use here: the
   linker merges the entries of neighbouring functions. */
#ifndef AUDITPROF_SYMBOLS_UNWIND_TABLE_H
#define AUDITPROF_SYMBOLS_UNWIND_TABLE_H

#include "symbols/binary.h"

bool unwind_table_function_at(struct binary *binary, uint64_t address, uint64_t *start,
                              uint64_t *size);

#endif
