/* Runs libiberty's demanglers within limits. A short name can ask for exponential output, or for
   exponential time with no output at all. Not thread-safe; borrows SIGVTALRM and its timer. */
#ifndef AUDITPROF_DEMANGLE_DEMANGLE_GUARD_H
#define AUDITPROF_DEMANGLE_DEMANGLE_GUARD_H

#include <stdbool.h>
#include <stddef.h>

/* `options` has one of DMGL_GNU_V3, DMGL_RUST and DMGL_DLANG. Returns text to free, or NULL. */
char *demangle_guarded(const char *name, int options);

/* How long the result for a name of this length may be. Unusually long results draw on an
   allowance for the whole process, so report each, finished or not, to demangle_spend. */
size_t demangle_output_limit(size_t name_bytes);
void demangle_spend(size_t name_bytes, size_t output_bytes);

#endif
