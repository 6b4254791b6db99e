#include "launcher/group_listener.h"

#include "files/liveness.h"

#include <errno.h>
#include <poll.h>
#include <signal.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

enum { WAKE_REQUEST = 0, WAKE_POLL_MS = 100 };

/* `pkill auditprof`, with or without -f, must not look like a signal to the group. */
static void change_name(void)
{
    static const char name[] = "group-listener";
    size_t room = strlen(program_invocation_name);

    prctl(PR_SET_NAME, name);
    memset(program_invocation_name, 0, room);
    memcpy(program_invocation_name, name, strnlen(name, room));
}

/* True also when /proc cannot tell. */
static bool is_stopped(pid_t pid)
{
    char state = liveness_of_process(pid).state;

    return !state || state == 'T' || state == 't';
}

static void wake_with_command(int socket, pid_t launcher, pid_t command)
{
    struct pollfd question = { .fd = socket, .events = POLLIN };

    while (poll(&question, 1, WAKE_POLL_MS) == 0)
        if (!is_stopped(command))
            kill(launcher, SIGCONT);
}

/* Linux signals a group's newest member first, so the signal is here before the launcher asks. */
static bool take_signal(int number)
{
    sigset_t one;

    sigemptyset(&one);
    sigaddset(&one, number);
    return sigtimedwait(&one, NULL, &(struct timespec){ 0 }) == number;
}

static _Noreturn void serve(int socket, pid_t launcher, pid_t command)
{
    change_name();
    for (unsigned char request; read(socket, &request, 1) == 1;) {
        if (request == WAKE_REQUEST)
            wake_with_command(socket, launcher, command);
        else
            send(socket, &(bool){ take_signal(request) }, 1, MSG_NOSIGNAL);
    }
    _exit(0);
}

bool group_listener_start(struct group_listener *listener, pid_t command, int pipe_end)
{
    pid_t launcher = getpid();
    int ends[2];

    if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) != 0)
        return false;
    *listener = (struct group_listener){ .pid = fork(), .socket = ends[0] };
    if (listener->pid <= 0)
        close(ends[0]);
    if (listener->pid == 0) {
        close(STDIN_FILENO);
        close(STDOUT_FILENO);
        close(pipe_end);
        serve(ends[1], launcher, command);
    }
    close(ends[1]);
    return listener->pid > 0;
}

static bool ask(const struct group_listener *listener, unsigned char request)
{
    return send(listener->socket, &request, 1, MSG_NOSIGNAL) == 1;
}

bool group_listener_heard(const struct group_listener *listener, int signal_number)
{
    bool heard = false;

    /* SIGSTOP to the group, and then SIGCONT to the launcher alone, leaves the listener stopped. */
    siginfo_t change = { 0 };
    if (waitid(P_PID, listener->pid, &change, WSTOPPED | WNOHANG) == 0 && change.si_pid) {
        kill(listener->pid, SIGCONT);
        group_listener_heard(listener, SIGCONT);
    }
    return ask(listener, signal_number) && read(listener->socket, &heard, 1) == 1 && heard;
}

void group_listener_wake_with_command(const struct group_listener *listener)
{
    ask(listener, WAKE_REQUEST);
}

void group_listener_end(const struct group_listener *listener)
{
    kill(listener->pid, SIGKILL);
    close(listener->socket);
    waitpid(listener->pid, NULL, 0);
}
