/* The course of a report, once the options are known: load, view, format, keep. */
#ifndef AUDITPROF_CLI_JOB_H
#define AUDITPROF_CLI_JOB_H

#include "cli/options.h"
#include "gate/gate.h"

enum { EXIT_REGRESSION = 1, EXIT_BAD_INPUT = 2 };

struct job {
    const struct options *options;
    struct report report; /* set its profile to report on one that was read elsewhere */
    struct gate gate;
    uint64_t began_unix_ns;
    int exit_status;
};

/* Reads what the gate compares with. */
struct error *job_begin(struct job *job, const struct options *options);

/* What the job needs to have read, as enum profile_need. */
unsigned job_needs(const struct job *job);

struct error *job_run(struct job *job);

/* Prints and frees the error, if any, frees the job, which may be only zeroed, and returns the exit
   status. */
int job_finish(struct job *job, struct error *error);

#endif
