/* Counts the bytes and the failures of calls whose facts are known. Signal-safe. */
#ifndef AUDITPROF_RECORD_OUTCOME_H
#define AUDITPROF_RECORD_OUTCOME_H

#include "record/outcome_rules.h"

/* Returns false, and counts nothing, if the call failed or its callers are wanted. Needs no slow
 * path. */
bool outcome_succeed(struct edge *edge, uintptr_t result);

/* In the slow path, for any result. */
void outcome_leave(struct thread *thread, struct edge *edge, uintptr_t result);

/* For a call with no context, whose arguments are gone by the time that it returns. */
void outcome_enter_loose(struct site *site, const uintptr_t *arguments);
void outcome_leave_loose(struct site *site, uintptr_t result);

#endif
