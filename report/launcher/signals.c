#include "launcher/signals.h"

#include <sys/prctl.h>
#include <unistd.h>

static const struct sigaction default_action = { .sa_handler = SIG_DFL };

bool signals_hold(struct held_signals *held)
{
    sigset_t all;

    sigfillset(&all);
    held->fd = signalfd(-1, &all, SFD_CLOEXEC | SFD_NONBLOCK);
    if (held->fd < 0)
        return false;
    sigprocmask(SIG_SETMASK, &all, &held->inherited_mask);
    /* With SIGCHLD ignored, the kernel would discard the command's status. */
    sigaction(SIGCHLD, &default_action, &held->inherited_child_action);
    return true;
}

void signals_restore(const struct held_signals *held)
{
    close(held->fd);
    sigaction(SIGCHLD, &held->inherited_child_action, NULL);
    sigprocmask(SIG_SETMASK, &held->inherited_mask, NULL);
}

bool signals_next(const struct held_signals *held, struct signalfd_siginfo *info)
{
    return read(held->fd, info, sizeof *info) == sizeof *info;
}

bool signals_is_interrupt(const struct held_signals *held, int number)
{
    struct sigaction action;

    if (number != SIGINT && number != SIGTERM && number != SIGHUP && number != SIGQUIT)
        return false;
    sigaction(number, NULL, &action);
    return action.sa_handler != SIG_IGN && !sigismember(&held->inherited_mask, number);
}

void signals_drain(const struct held_signals *held)
{
    for (struct signalfd_siginfo info; signals_next(held, &info);)
        continue;
}

static bool is_stop(int number)
{
    return number == SIGSTOP || number == SIGTSTP || number == SIGTTIN || number == SIGTTOU;
}

void signals_imitate(int number)
{
    struct sigaction action = default_action;
    sigset_t one, mask;

    /* The launcher's core file would replace the command's. */
    if (!is_stop(number))
        prctl(PR_SET_DUMPABLE, 0);
    sigemptyset(&one);
    sigaddset(&one, number);
    sigaction(number, &default_action, &action);
    kill(getpid(), number);
    sigprocmask(SIG_UNBLOCK, &one, &mask);
    sigprocmask(SIG_SETMASK, &mask, NULL);
    sigaction(number, &action, NULL);
}
