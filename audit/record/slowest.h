/* Keeps the slowest calls of the process, in bounded room. Signal-safe. */
#ifndef AUDITPROF_RECORD_SLOWEST_H
#define AUDITPROF_RECORD_SLOWEST_H

#include "record/thread.h"

enum { SLOWEST_LEAST_US = 10 };

/* `call` is a model, which gets its callers here. */
void slowest_offer(struct thread *thread, struct edge *edge, struct rec_slow_call *call,
                   bool is_idle);

#endif
