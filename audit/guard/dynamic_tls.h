/* With any auditor, the loader sets up TLS before it has seen the program's libraries, and then
   treats theirs like that of a plugin. This prevents the two crashes that follow. Start-up only. */
#ifndef AUDITPROF_GUARD_DYNAMIC_TLS_H
#define AUDITPROF_GUARD_DYNAMIC_TLS_H

#include "record/object.h"

/* Whether it replaces libc's malloc. The loader allocates dynamic TLS with that, so any TLS that
   the allocator touches must be static, or its first use recurses without end. */
bool dynamic_tls_is_allocator(const struct object *object);

/* Before relocation: makes the loader give the object static TLS, for which there must be room. */
void dynamic_tls_make_static(struct object *object);

/* Returns what the loader should use as realloc. After about 14 libraries with TLS it has moved the
   first thread's vector of TLS blocks with its own allocator, and before glibc 2.41 it hands that
   to the program's once plugins add as many again. */
uintptr_t dynamic_tls_guard_realloc(uintptr_t realloc);

#endif
