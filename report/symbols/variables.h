/* A binary's variables, from its symbol tables and its debug file's. */
#ifndef AUDITPROF_SYMBOLS_VARIABLES_H
#define AUDITPROF_SYMBOLS_VARIABLES_H

#include "symbols/binary.h"

/* The mangled name of the variable whose bytes include an ELF address, with "+0xoffset" unless that
   is its start; NULL if there is none. It lives as long as the finder. */
const char *variable_at(struct binary *binary, uint64_t address);

#endif
