/* Adds a returned call to its context's extremes and histogram. Owner only. */
#ifndef AUDITPROF_RECORD_DURATIONS_H
#define AUDITPROF_RECORD_DURATIONS_H

#include "record/thread.h"

void durations_add(struct thread *thread, struct edge *edge, uint64_t ticks, uint32_t weight);

#endif
