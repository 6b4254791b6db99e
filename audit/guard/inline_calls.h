/* A seccomp filter that is installed without libc cannot be seen, but it may be foreseen. */
#ifndef AUDITPROF_GUARD_INLINE_CALLS_H
#define AUDITPROF_GUARD_INLINE_CALLS_H

#include <stdbool.h>

/* Whether some object that imports this function also makes system calls of its own. True if
   unsure. Slow. */
bool inline_calls_beside(const char *import);

#endif
