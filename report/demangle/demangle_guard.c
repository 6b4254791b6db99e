#include "demangle/demangle_guard.h"

#include "base/memory.h"
#include "demangle/demangle.h"

#include <errno.h>
#include <libiberty/demangle.h>
#include <setjmp.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <sys/time.h>
#include <sys/wait.h>
#include <unistd.h>

enum {
    USUAL_GROWTH = 32,
    GROWTH_ALLOWANCE_BYTES = 64 << 20,
    CPU_LIMIT_US = 50000,
    MAX_RUNAWAYS = 20,
    /* libiberty's own limit for C++: beyond it, it may overflow the stack. */
    IN_PROCESS_MAX_BYTES = DEMANGLE_RECURSION_LIMIT / 2,
};

struct request {
    int options;
    size_t output_limit;
    char name[DEMANGLE_MAX_INPUT_BYTES + 1];
};

static struct {
    enum { FAILED, DEMANGLED, RAN_AWAY } outcome;
    size_t bytes;
    char text[DEMANGLE_MAX_OUTPUT_BYTES];
} reply;

static size_t growth_spent_bytes;
static unsigned runaways;
static sigjmp_buf escape;

size_t demangle_output_limit(size_t name_bytes)
{
    size_t usual = name_bytes * USUAL_GROWTH;
    bool may_grow = growth_spent_bytes < GROWTH_ALLOWANCE_BYTES;
    return may_grow || usual > DEMANGLE_MAX_OUTPUT_BYTES ? DEMANGLE_MAX_OUTPUT_BYTES : usual;
}

void demangle_spend(size_t name_bytes, size_t output_bytes)
{
    if (output_bytes > name_bytes * USUAL_GROWTH)
        growth_spent_bytes += output_bytes;
}

static void append(const char *text, size_t bytes, void *limit)
{
    if (bytes > *(size_t *)limit - reply.bytes)
        siglongjmp(escape, 1);
    if (bytes) /* Rust's demangler passes NULL for an empty name */
        memcpy(reply.text + reply.bytes, text, bytes);
    reply.bytes += bytes;
}

static void on_cpu_limit(int signal_number)
{
    (void)signal_number;
    reply.outcome = RAN_AWAY;
    siglongjmp(escape, 1);
}

static void set_cpu_limit(long microseconds)
{
    setitimer(ITIMER_VIRTUAL, &(struct itimerval){ .it_value.tv_usec = microseconds }, NULL);
}

static bool call_libiberty(const char *name, int options, size_t limit)
{
    if (options & DMGL_RUST)
        return rust_demangle_callback(name, options, append, &limit);
    if (options & DMGL_GNU_V3)
        return cplus_demangle_v3_callback(name, options, append, &limit);
    char *text = dlang_demangle(name, options);
    bool fits = text && strlen(text) <= limit;
    if (fits)
        append(text, strlen(text), &limit);
    free(text);
    return fits;
}

/* The demanglers that take a callback keep their state on the stack, so they can be left. */
static void run(const char *name, int options, size_t limit)
{
    reply.outcome = FAILED;
    reply.bytes = 0;
    if (sigsetjmp(escape, 0) == 0) {
        set_cpu_limit(CPU_LIMIT_US);
        if (call_libiberty(name, options, limit))
            reply.outcome = DEMANGLED;
    }
    set_cpu_limit(0);
}

static void run_in_process(const char *name, int options, size_t limit)
{
    struct sigaction stop = { .sa_handler = on_cpu_limit, .sa_flags = SA_NODEFER }, old_action;
    sigset_t timer_signal, old_mask;
    sigemptyset(&timer_signal);
    sigaddset(&timer_signal, SIGVTALRM);
    sigaction(SIGVTALRM, &stop, &old_action);
    sigprocmask(SIG_UNBLOCK, &timer_signal, &old_mask);
    run(name, options, limit);
    if (sigismember(&old_mask, SIGVTALRM))
        sigprocmask(SIG_SETMASK, &old_mask, NULL);
    sigaction(SIGVTALRM, &old_action, NULL);
}

static bool receive(int socket, void *buffer, size_t bytes)
{
    for (char *at = buffer; bytes > 0;) {
        ssize_t got = recv(socket, at, bytes, 0);
        if (got == 0 || (got < 0 && errno != EINTR))
            return false;
        at += got > 0 ? got : 0;
        bytes -= got > 0 ? got : 0;
    }
    return true;
}

static bool transmit(int socket, const void *buffer, size_t bytes)
{
    for (const char *at = buffer; bytes > 0;) {
        ssize_t sent = send(socket, at, bytes, MSG_NOSIGNAL);
        if (sent < 0 && errno != EINTR)
            return false;
        at += sent > 0 ? sent : 0;
        bytes -= sent > 0 ? sent : 0;
    }
    return true;
}

static _Noreturn void serve(int socket)
{
    static struct request request;
    /* It ends when the socket closes: not at the terminal's signals, and with no core file. */
    setpgid(0, 0);
    prctl(PR_SET_DUMPABLE, 0);
    for (int signal_number = 1; signal_number < NSIG; signal_number++)
        signal(signal_number, SIG_DFL);
    sigset_t none;
    sigemptyset(&none);
    sigprocmask(SIG_SETMASK, &none, NULL);
    for (int fd = 0; fd <= STDERR_FILENO; fd++)
        if (fd != socket)
            close(fd);
    while (receive(socket, &request, sizeof request)) {
        run(request.name, request.options | DMGL_NO_RECURSE_LIMIT, request.output_limit);
        if (!transmit(socket, &reply, reply.text + reply.bytes - (char *)&reply))
            break;
    }
    _exit(0);
}

static struct {
    pid_t pid;
    int socket;
} worker;

static bool start_worker(void)
{
    int ends[2];
    if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) != 0)
        return false;
    pid_t pid = fork();
    if (pid == 0) {
        close(ends[0]);
        serve(ends[1]);
    }
    close(ends[1]);
    if (pid < 0) {
        close(ends[0]);
        return false;
    }
    worker.pid = pid;
    worker.socket = ends[0];
    return true;
}

/* For what cannot be stopped safely: D's demangler, which allocates, and very long names. */
static void run_in_worker(const char *name, int options, size_t limit)
{
    static struct request request;
    request.options = options;
    request.output_limit = limit;
    memcpy(request.name, name, strlen(name) + 1);
    reply.outcome = FAILED;
    reply.bytes = 0;
    if (!worker.pid && !start_worker())
        return;
    if (transmit(worker.socket, &request, sizeof request) &&
        receive(worker.socket, &reply, reply.text - (char *)&reply) && reply.bytes <= limit &&
        receive(worker.socket, reply.text, reply.bytes))
        return;
    reply.outcome = RAN_AWAY;
    reply.bytes = 0;
    close(worker.socket);
    waitpid(worker.pid, NULL, 0);
    worker.pid = 0;
}

char *demangle_guarded(const char *name, int options)
{
    if (runaways >= MAX_RUNAWAYS)
        return NULL;
    size_t name_bytes = strlen(name);
    bool isolate = options & DMGL_DLANG || name_bytes > IN_PROCESS_MAX_BYTES;
    (isolate ? run_in_worker : run_in_process)(name, options, demangle_output_limit(name_bytes));
    runaways += reply.outcome == RAN_AWAY;
    demangle_spend(name_bytes, reply.bytes);
    return reply.outcome == DEMANGLED && reply.bytes
               ? format_text("%.*s", (int)reply.bytes, reply.text)
               : NULL;
}
