/* From an address to source, through DWARF. Results live as long as the finder. */
#ifndef AUDITPROF_SYMBOLS_LOCATION_H
#define AUDITPROF_SYMBOLS_LOCATION_H

#include "symbols/binary.h"

struct location {
    const char *function; /* mangled where a mangled name is known; NULL if unknown */
    const char *file;     /* NULL if unknown */
    unsigned line;        /* 0 if unknown */
    /* If `function` was inlined: the place that it was inlined at. */
    const struct location *inlined_at;
};

/* The innermost function at `address`. Wrappers marked artificial, such as _FORTIFY_SOURCE's, are
   passed over. Never NULL; with no DWARF only the symbol's name is filled in. */
const struct location *location_at(struct binary *binary, uint64_t address);

#endif
