/* A signal does not say whether it was sent to one process or to its whole group, as Ctrl-C and
   `kill %1` do. The witness is an idle process in the launcher's group: a signal that it got too
   has reached the command already. It also stays awake while the launcher is stopped. */
#ifndef AUDITPROF_LAUNCHER_WITNESS_H
#define AUDITPROF_LAUNCHER_WITNESS_H

#include <stdbool.h>
#include <sys/types.h>

struct witness {
    pid_t pid;
    int socket;
};

/* Signals must be held. The witness keeps none of stdin, stdout and `pipe_end` (which may be -1)
   open. Returns false with errno set. */
bool witness_start(struct witness *witness, pid_t command, int pipe_end);

/* Whether it got the signal. Each delivery answers true once. */
bool witness_saw(const struct witness *witness, int signal_number);

/* Until the next question, has the launcher continued as soon as the command no longer is stopped.
   Someone may continue or kill the command alone. */
void witness_wake_with_command(const struct witness *witness);

void witness_end(const struct witness *witness);

#endif
