/* Which functions DWARF says were inlined. Reading it walks every function's entries. */
#ifndef AUDITPROF_PLAN_INLINING_H
#define AUDITPROF_PLAN_INLINING_H

#include "plan/code_map.h"

struct inlining;

/* Without DWARF, nothing is known to be inlined. */
struct inlining *inlining_read(struct binary *binary);
void inlining_free(struct inlining *inlining);

/* Whether the function was also inlined somewhere in the object. */
bool inlining_covers(const struct inlining *inlining, const struct routine *routine);

/* The name of each inlined function, mangled where DWARF has that; NULL past the last. */
const char *inlining_name(const struct inlining *inlining, size_t index);

#endif
