/* A signal does not say whether it was sent to one process or to its whole group, as Ctrl-C and
   `kill %1` do. The listener is an idle process in the launcher's group: a signal that it got too
   has reached the command already. It also stays awake while the launcher is stopped.

   The plainer way, a group of the command's own, would take the terminal from the rest of a
   pipeline, and would hide the command from a kill of the script that ran it. */
#ifndef AUDITPROF_LAUNCHER_GROUP_LISTENER_H
#define AUDITPROF_LAUNCHER_GROUP_LISTENER_H

#include <stdbool.h>
#include <sys/types.h>

struct group_listener {
    pid_t pid;
    int socket;
};

/* Signals must be held. The listener keeps none of stdin, stdout and `pipe_end` (which may be -1)
   open. Returns false with errno set. */
bool group_listener_start(struct group_listener *listener, pid_t command, int pipe_end);

/* Whether it got the signal. Each delivery answers true once. */
bool group_listener_heard(const struct group_listener *listener, int signal_number);

/* Until the next question, has the launcher continued as soon as the command no longer is stopped.
   Someone may continue or kill the command alone. */
void group_listener_wake_with_command(const struct group_listener *listener);

void group_listener_end(const struct group_listener *listener);

#endif
