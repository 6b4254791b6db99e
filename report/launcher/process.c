#include "launcher/process.h"

#include "base/clock.h"
#include "launcher/group_listener.h"
#include "launcher/module.h"

#include <errno.h>
#include <fcntl.h>
#include <sched.h>
#include <stdlib.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

struct child {
    pid_t pid;
    int starter; /* a byte lets it execute the command; it answers with errno if that fails */
    struct group_listener listener;
    struct sampler *sampler;
    uint64_t start_ns, queued_before_ns;
    uint64_t noticed_late_ns; /* its end, as the launcher queued for a processor */
    uint64_t signalled_at_ns[NSIG];
};

struct scheduling {
    uint64_t running_ns, queued_ns;
};

/* Of the first thread, until the process is collected. Both are 0 if the kernel does not say. */
static struct scheduling scheduling_of(pid_t pid)
{
    char *path = format_text("/proc/%d/schedstat", pid), text[64] = "", *rest;
    FILE *file = fopen(path, "re");
    if (file) {
        text[fread(text, 1, sizeof text - 1, file)] = '\0';
        fclose(file);
    }
    free(path);
    uint64_t running_ns = strtoull(text, &rest, 10);
    return (struct scheduling){ running_ns, strtoull(rest, NULL, 10) };
}

static void move_to_cpu(int cpu)
{
    cpu_set_t allowed, one;

    if (cpu < 0 || cpu >= CPU_SETSIZE || sched_getaffinity(0, sizeof allowed, &allowed) != 0)
        return;
    CPU_ZERO(&one);
    CPU_SET(cpu, &one);
    if (sched_setaffinity(0, sizeof one, &one) == 0)
        sched_setaffinity(0, sizeof allowed, &allowed);
}

static _Noreturn void become_command(const struct process_request *request, int input, int starter)
{
    char **argv = command_argv(request->command), go;

    prctl(PR_SET_PDEATHSIG, SIGKILL);
    if (read(starter, &go, 1) != 1)
        _exit(1);
    if (input != STDIN_FILENO)
        dup2(input, STDIN_FILENO);
    if (request->output_folder)
        setenv("AUDITPROF_OUTPUT", request->output_folder, 1);
    else
        module_deactivate();
    for (char **assignment = request->command->words; assignment < argv; assignment++)
        putenv(*assignment);
    move_to_cpu(request->first_cpu);
    signals_restore(request->signals);
    execvp(argv[0], argv);
    send(starter, &(int){ errno }, sizeof(int), MSG_NOSIGNAL);
    _exit(1);
}

static bool fork_command(const struct process_request *request, int input, struct child *child)
{
    int ends[2];

    if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) != 0)
        return false;
    *child = (struct child){ .pid = fork(), .starter = ends[0] };
    if (child->pid <= 0)
        close(ends[0]);
    if (child->pid == 0)
        become_command(request, input, ends[1]);
    close(ends[1]);
    return child->pid > 0;
}

/* The listener is made after the child, so that it never sees a signal that the child missed. */
static bool start(const struct process_request *request, struct child *child)
{
    int input = replay_begin_run(request->input);
    if (input < 0)
        return false;
    bool forked = fork_command(request, input, child);
    if (input != STDIN_FILENO)
        close(input);
    if (!forked)
        return false;
    if (!group_listener_start(&child->listener, child->pid, request->input->feed)) {
        int failure = errno;
        close(child->starter);
        waitpid(child->pid, NULL, 0);
        errno = failure;
        return false;
    }
    child->sampler = sampler_start(child->pid, request->sample_hertz);
    child->queued_before_ns = scheduling_of(child->pid).queued_ns;
    child->start_ns = clock_now_ns();
    send(child->starter, "", 1, MSG_NOSIGNAL);
    return true;
}

static void release(int fd)
{
    int null = open("/dev/null", O_RDWR | O_CLOEXEC);

    if (null >= 0) {
        dup2(null, fd);
        close(null);
    }
}

static void pass_on(const struct child *child, const struct signalfd_siginfo *info)
{
    pid_t sender = info->ssi_pid, group = getpgid(child->pid);
    int number = info->ssi_signo;

    if (number == SIGCHLD || sender == getpid() || sender == child->listener.pid)
        return;
    if (group_listener_heard(&child->listener, number)) {
        /* A command that made a group of its own would, on its own, have led ours. */
        if (group == child->pid && getpgrp() == getpid())
            kill(-group, number);
    } else if (info->ssi_code == SI_QUEUE) {
        sigqueue(child->pid, number,
                 (union sigval){ .sival_ptr = (void *)(uintptr_t)info->ssi_ptr });
    } else {
        kill(child->pid, number);
    }
}

static void take_signals(const struct process_request *request, struct child *child,
                         struct process_result *result)
{
    for (struct signalfd_siginfo info; signals_next(request->signals, &info);) {
        if (signals_is_interrupt(request->signals, info.ssi_signo))
            result->interrupt = info.ssi_signo;
        child->signalled_at_ns[info.ssi_signo] = clock_now_ns();
        pass_on(child, &info);
    }
}

/* An ended child is not yet collected, so that its ID cannot go to another process while signals
   are still being passed on. */
static bool has_ended(const struct child *child)
{
    siginfo_t change = { 0 };

    if (waitid(P_PID, child->pid, &change, WSTOPPED | WNOHANG) == 0 && change.si_pid) {
        group_listener_wake_with_command(&child->listener);
        signals_imitate(change.si_status);
        group_listener_heard(&child->listener, SIGCHLD); /* any question ends the waking */
    }
    change.si_pid = 0;
    return waitid(P_PID, child->pid, &change, WEXITED | WNOHANG | WNOWAIT) != 0 || change.si_pid;
}

static void supervise(const struct process_request *request, struct child *child,
                      struct process_result *result)
{
    bool has_more_events = false;
    uint64_t queued_ns;
    do {
        queued_ns = scheduling_of(getpid()).queued_ns;
        struct pollfd events[] = { { .fd = request->signals->fd, .events = POLLIN },
                                   replay_awaited(request->input),
                                   { .fd = sampler_descriptor(child->sampler), .events = POLLIN } };
        if (poll(events, LENGTH_OF(events), has_more_events ? 0 : -1) > 0 && events[1].revents)
            replay_step(request->input);
        has_more_events = sampler_read(child->sampler);
        take_signals(request, child, result);
    } while (!has_ended(child));
    child->noticed_late_ns = saturating_difference(scheduling_of(getpid()).queued_ns, queued_ns);
    take_signals(request, child, result);
}

static uint64_t timeval_ns(struct timeval time)
{
    return (uint64_t)time.tv_sec * NS_PER_SECOND + (uint64_t)time.tv_usec * 1000;
}

static void collect(const struct child *child, struct process_result *result)
{
    struct rusage usage = { 0 };
    struct scheduling first_thread = scheduling_of(child->pid);

    result->pid = wait4(child->pid, &result->wait_status, 0, &usage);
    result->cpu_ns = timeval_ns(usage.ru_utime) + timeval_ns(usage.ru_stime);
    /* If others of the command's threads computed, it may have queued behind those. A wait that
       was in progress at the start counts whole, hence the bound. */
    uint64_t queued_ns = child->noticed_late_ns +
                         saturating_difference(first_thread.queued_ns, child->queued_before_ns);
    uint64_t idle_ns = saturating_difference(result->elapsed_ns, result->cpu_ns);
    if (first_thread.running_ns >= result->cpu_ns - result->cpu_ns / 100)
        result->queued_ns = queued_ns < idle_ns ? queued_ns : idle_ns;
    result->peak_bytes = (uint64_t)usage.ru_maxrss * 1024;
    if (WIFSIGNALED(result->wait_status))
        result->killed_at_ns = child->signalled_at_ns[WTERMSIG(result->wait_status)];
}

bool process_run(const struct process_request *request, struct process_result *result)
{
    struct child child;

    *result = (struct process_result){ 0 };
    if (!start(request, &child))
        return false;
    if (request->releases_stdin && !request->input->copy)
        release(STDIN_FILENO);
    if (request->releases_stdout)
        release(STDOUT_FILENO);
    supervise(request, &child, result);
    result->elapsed_ns = clock_now_ns() - child.start_ns;
    sampler_stop(child.sampler);
    result->sampler = child.sampler;
    recv(child.starter, &result->exec_failure, sizeof result->exec_failure, MSG_DONTWAIT);
    close(child.starter);
    group_listener_end(&child.listener);
    collect(&child, result);
    replay_end_run(request->input);
    return true;
}
