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

/* False for NULL. */
bool location_is_system_header(const char *file);

/* Passes over functions that were inlined from system headers. Every allocation in C++ would
   otherwise be blamed on std::allocator. */
const struct location *location_outside_system_headers(const struct location *location);

/* Compilers split and specialise functions. This gives such a symbol the name in the source. */
const char *location_source_name(struct binary *binary, const char *name);

#endif
