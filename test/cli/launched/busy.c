/* Spends processor time in known places. Each argument is one job, and they run in turn. */
#include <errno.h>
#include <fcntl.h>
#include <linux/filter.h>
#include <linux/seccomp.h>
#include <pthread.h>
#include <signal.h>
#include <stddef.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

#define KEPT static __attribute__((noinline))

enum { JOB_CLOCKS = CLOCKS_PER_SEC / 5, STEPS = 2000000 };

static volatile unsigned long sink;

static inline __attribute__((always_inline)) void inlined_loop(void)
{
    for (long i = 0; i < STEPS; i++)
        sink += i;
}

KEPT void spin(void)
{
    for (clock_t end = clock() + JOB_CLOCKS; clock() < end;)
        inlined_loop();
}

KEPT int compare(const void *left, const void *right)
{
    spin();
    return left < right ? -1 : 1;
}

KEPT void sort(void)
{
    int items[2] = { 0 };
    qsort(items, 2, sizeof *items, compare);
    sink++;
}

KEPT void on_signal(int number)
{
    spin();
    sink += number;
}

KEPT void *worker(void *unused)
{
    prctl(PR_SET_NAME, "worker");
    spin();
    return unused;
}

static pthread_mutex_t held = PTHREAD_MUTEX_INITIALIZER;

KEPT void *contender(void *unused)
{
    pthread_mutex_lock(&held);
    return unused;
}

/* The other thread does next to no work, and is not waited for long. */
KEPT void hold_lock(void)
{
    pthread_t thread;
    pthread_mutex_lock(&held);
    if (pthread_create(&thread, NULL, contender, NULL) != 0)
        exit(1);
    usleep(1000000);
    pthread_mutex_unlock(&held);
    pthread_join(thread, NULL);
}

KEPT void read_zeros(void)
{
    static char bytes[1 << 24];
    int zeros = open("/dev/zero", O_RDONLY);
    for (clock_t end = clock() + JOB_CLOCKS; clock() < end;)
        sink += read(zeros, bytes, sizeof bytes);
}

/* A call through a pointer is caught at the function's entry, by way of a trampoline. */
KEPT void call_often(void)
{
    void *(*volatile allocate)(size_t) = malloc;
    for (clock_t end = clock() + JOB_CLOCKS; clock() < end;)
        for (int i = 0; i < STEPS / 10; i++)
            free(allocate(8));
}

__attribute__((constructor)) static void slow_constructor(void)
{
    if (getenv("BUSY_CONSTRUCTOR"))
        for (long i = 0; i < 200L * STEPS; i++)
            sink ^= i;
}

/* Returns once it has caught up, and sleeps again. */
static void resume_parent(void)
{
    char path[32], state = 0;
    snprintf(path, sizeof path, "/proc/%d/stat", getppid());
    kill(getppid(), SIGCONT);
    while (state != 'S') {
        FILE *file = fopen(path, "r");
        if (!file || fscanf(file, "%*[^)]) %c", &state) != 1 || fclose(file) != 0)
            exit(1);
        usleep(1000);
    }
}

/* Executes the command with perf_event_open refused, as a container or a service manager does. */
static void deny(unsigned action, char **command)
{
    struct sock_filter rules[] = {
        BPF_STMT(BPF_LD | BPF_W | BPF_ABS, offsetof(struct seccomp_data, nr)),
        BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, SYS_perf_event_open, 0, 1),
        BPF_STMT(BPF_RET | BPF_K, action),
        BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ALLOW),
    };
    struct sock_fprog filter = { sizeof rules / sizeof *rules, rules };
    if (prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0) == 0 &&
        prctl(PR_SET_SECCOMP, SECCOMP_MODE_FILTER, &filter) == 0)
        execv(*command, command);
    exit(99);
}

int main(int argc, char **argv)
{
    pthread_t thread;
    for (int i = 1; i < argc; i++) {
        const char *job = argv[i];
        if (strcmp(job, "spin") == 0)
            spin();
        else if (strcmp(job, "sort") == 0)
            sort();
        else if (strcmp(job, "signal") == 0 &&
                 sigaction(SIGUSR1, &(struct sigaction){ .sa_handler = on_signal }, NULL) == 0)
            raise(SIGUSR1);
        else if (strcmp(job, "thread") == 0 && pthread_create(&thread, NULL, worker, NULL) == 0)
            pthread_join(thread, NULL);
        else if (strcmp(job, "fork") == 0 && fork() > 0)
            return wait(NULL) < 0;
        else if (strcmp(job, "kernel") == 0)
            read_zeros();
        else if (strcmp(job, "calls") == 0)
            call_often();
        else if (strcmp(job, "sleep") == 0)
            sleep(1);
        else if (strcmp(job, "lock") == 0)
            hold_lock();
        else if (strcmp(job, "pause") == 0)
            kill(getppid(), SIGSTOP);
        else if (strcmp(job, "resume") == 0)
            resume_parent();
        else if (strcmp(job, "refuse") == 0)
            deny(SECCOMP_RET_ERRNO | EPERM, argv + i + 1);
        else if (strcmp(job, "kill") == 0)
            deny(SECCOMP_RET_KILL_PROCESS, argv + i + 1);
    }
    return 0;
}
