/* The launcher's own signal state. While it is held, every signal waits to be read from a
   descriptor, so none can end the launcher with shared memory left behind. */
#ifndef AUDITPROF_LAUNCHER_SIGNALS_H
#define AUDITPROF_LAUNCHER_SIGNALS_H

#include <signal.h>
#include <stdbool.h>
#include <sys/signalfd.h>

struct held_signals {
    int fd; /* readable while a signal is pending */
    sigset_t inherited_mask;
    struct sigaction inherited_child_action;
};

/* Returns false with errno set. */
bool signals_hold(struct held_signals *held);

/* Puts back what the launcher inherited. Pending signals then take effect. */
void signals_restore(const struct held_signals *held);

/* Forgets every pending signal. */
void signals_drain(const struct held_signals *held);

/* Returns false if none is pending. */
bool signals_next(const struct held_signals *held, struct signalfd_siginfo *info);

/* Whether the signal is a request to end that the launcher's parent did not rule out, as nohup
   does. */
bool signals_is_interrupt(const struct held_signals *held, int number);

/* Takes the signal's default action now: stops until continued, or dies without a core file. */
void signals_imitate(int number);

#endif
