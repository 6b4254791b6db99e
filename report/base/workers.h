/* Spreads jobs over the processors. Workers are forked, since the libraries that read binaries are
   not thread-safe; so a job's results must go to files or to shared memory. */
#ifndef AUDITPROF_BASE_WORKERS_H
#define AUDITPROF_BASE_WORKERS_H

#include "base/error.h"

#include <stddef.h>

typedef struct error *worker_job(void *context, size_t index);

/* Begins the jobs in order. One that fails in another process is done again in this one. */
struct error *workers_run(size_t count, worker_job *job, void *context);

#endif
