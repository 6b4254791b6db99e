/* calls SHAPE CALLS [threads|processes WORKERS]: prints the ns that one call takes in a worker. */
#include "kernels.h"
#include "stopwatch.h"

#include <pthread.h>
#include <setjmp.h>
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

enum { RECURSION_DEPTH = 500, SITES = 4096, MAX_WORKERS = 256 };

#define TIMES4(code) code code code code
#define TIMES64(code) TIMES4(TIMES4(TIMES4(code)))

static void empty(long calls)
{
    while (calls--)
        kernel_empty();
}

/* Its code has a call, which is never made. */
static void no_leaf(long calls)
{
    while (calls--)
        kernel_recurse(1);
}

static void nested(long calls)
{
    for (; calls > 0; calls -= NEST_DEPTH)
        kernel_nest();
}

static void recursive(long calls)
{
    for (; calls > 0; calls -= RECURSION_DEPTH)
        kernel_recurse(RECURSION_DEPTH);
}

static void sites(long calls)
{
    for (; calls > 0; calls -= SITES) {
        TIMES64(TIMES64(kernel_empty();))
    }
}

static void allocate(long calls)
{
    for (; calls > 0; calls -= 2) {
        void *volatile block = malloc(40);
        free(block);
    }
}

static void set_jump(long calls)
{
    static jmp_buf landing;

    while (calls--)
        (void)setjmp(landing);
}

static void fail(long calls)
{
    static pthread_mutex_t held = PTHREAD_MUTEX_INITIALIZER;

    while (calls--)
        (void)pthread_mutex_trylock(&held);
}

static const struct shape {
    const char *name;
    void (*run)(long calls);
} shapes[] = { { "empty", empty },         { "no_leaf", no_leaf }, { "nested", nested },
               { "recursive", recursive }, { "sites", sites },     { "allocate", allocate },
               { "set_jump", set_jump },   { "fail", fail },       { NULL, NULL } };

static const struct shape *shape = shapes;
static long calls;
static struct {
    pthread_barrier_t start;
    double elapsed_ns[MAX_WORKERS];
} * shared;

static void *work(void *elapsed_ns)
{
    pthread_barrier_wait(&shared->start);
    double start_ns = stopwatch_ns();
    shape->run(calls);
    *(double *)elapsed_ns = stopwatch_ns() - start_ns;
    return NULL;
}

static void work_in_threads(int workers)
{
    pthread_t threads[MAX_WORKERS];
    for (int i = 1; i < workers; i++)
        pthread_create(&threads[i], NULL, work, &shared->elapsed_ns[i]);
    work(&shared->elapsed_ns[0]);
    for (int i = 1; i < workers; i++)
        pthread_join(threads[i], NULL);
}

static void work_in_processes(int workers)
{
    for (int i = 1; i < workers; i++) {
        if (fork() == 0) {
            work(&shared->elapsed_ns[i]);
            exit(0);
        }
    }
    work(&shared->elapsed_ns[0]);
    while (wait(NULL) > 0)
        continue;
}

int main(int argc, char **argv)
{
    int workers = argc == 5 ? atoi(argv[4]) : 1;
    while (argc > 2 && shape->name && strcmp(shape->name, argv[1]) != 0)
        shape++;
    if (argc < 3 || !shape->name || workers < 1 || workers > MAX_WORKERS)
        return 2;
    calls = atol(argv[2]);

    shared = mmap(NULL, sizeof *shared, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    pthread_barrierattr_t across_processes;
    pthread_barrierattr_init(&across_processes);
    pthread_barrierattr_setpshared(&across_processes, PTHREAD_PROCESS_SHARED);
    pthread_barrier_init(&shared->start, &across_processes, workers);
    if (argc == 5 && strcmp(argv[3], "processes") == 0)
        work_in_processes(workers);
    else
        work_in_threads(workers);

    double sum_ns = 0;
    for (int i = 0; i < workers; i++)
        sum_ns += shared->elapsed_ns[i];
    printf("%.3f\n", sum_ns / workers / (double)calls);
    return 0;
}
