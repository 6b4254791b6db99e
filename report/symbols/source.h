/* The text of source files that DWARF names. */
#ifndef AUDITPROF_SYMBOLS_SOURCE_H
#define AUDITPROF_SYMBOLS_SOURCE_H

#include "symbols/binary.h"

enum { SOURCE_MAX_BYTES = 64 << 20 };

/* Line `line` (from 1) of a location's file, with no line ending and not yet made safe to print;
   NULL if there is no such file or line. Looks in the source folders, the sysroot, then the path
   itself. Lives as long as the finder. */
const char *source_line(struct binary *binary, const char *file, unsigned line);

#endif
