/* Executes the program again, before any of its code has run, in a way that it cannot tell from its
   first start. A restart returns only if it fails. */
#ifndef AUDITPROF_GUARD_RESTART_H
#define AUDITPROF_GUARD_RESTART_H

#include <stddef.h>

void restart_with_extra_tls(size_t bytes);
void restart_without_auditors(void);

/* First of all: removes what a restart added to the environment. */
void restart_finish(void);
size_t restart_extra_tls_bytes(void);

#endif
