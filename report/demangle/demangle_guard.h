/* Runs libiberty's demanglers under a timer, on a stack that is large enough for any name. A short
   name can take exponential time with no output at all. Borrows SIGVTALRM, which other threads
   must block. Not thread-safe. */
#ifndef AUDITPROF_DEMANGLE_DEMANGLE_GUARD_H
#define AUDITPROF_DEMANGLE_DEMANGLE_GUARD_H

/* `options` has one of DMGL_GNU_V3, DMGL_RUST and DMGL_DLANG. Returns text to free, or NULL. */
char *demangle_guarded(const char *name, int options);

#endif
