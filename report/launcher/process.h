/* Runs a command once, so that from outside the launcher looks like the command itself: signals
   reach it once, the launcher stops when it stops, and killing the launcher kills it. */
#ifndef AUDITPROF_LAUNCHER_PROCESS_H
#define AUDITPROF_LAUNCHER_PROCESS_H

#include "launcher/command.h"
#include "launcher/replay.h"
#include "launcher/signals.h"

#include "sampler/sampler.h"

struct process_request {
    const struct command *command;
    const char *output_folder; /* NULL for a native run, without the module */
    int first_cpu;         /* to start on, with the affinity that it would have had; -1 for any */
    unsigned sample_hertz; /* 0 for none */
    const struct held_signals *signals;
    struct replay *input;
    /* The launcher lets go of these once the command has them, so that the other end of a pipe
       notices when the command closes it. */
    bool releases_stdin;
    bool releases_stdout;
};

struct process_result {
    int wait_status;
    pid_t pid;
    /* Of the command and the descendants that it waited for. The peak is the largest one's. */
    uint64_t elapsed_ns, cpu_ns, peak_bytes;
    uint64_t queued_ns;      /* as in struct run */
    uint64_t killed_at_ns;   /* when the signal that killed it came by the launcher; else 0 */
    int exec_failure;        /* errno, if the command could not be executed */
    int interrupt;           /* a signal that asked the launcher to end, or 0 */
    struct sampler *sampler; /* stopped; the caller finishes it */
};

/* The command gets the launcher's environment. Returns false, with errno set, if no process could
   be made. */
bool process_run(const struct process_request *request, struct process_result *result);

#endif
