/* A program whose bytes, errors and waits are known. Its argument names a job. */
#include <fcntl.h>
#include <poll.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define APART __attribute__((noinline))

pthread_mutex_t busy_lock = PTHREAD_MUTEX_INITIALIZER, free_lock = PTHREAD_MUTEX_INITIALIZER;

APART void allocate_small(void)
{
    for (int i = 0; i < 100000; i++)
        free(malloc(24));
}

APART void allocate_large(void)
{
    for (int i = 0; i < 10; i++)
        free(malloc(1000000));
}

APART void write_records(void)
{
    FILE *stream = fopen("records", "w");
    for (int i = 0; stream && i < 1000; i++)
        fwrite("0123456789", 1, 10, stream);
    if (stream)
        fclose(stream);
}

APART void fail(void)
{
    for (int i = 0; i < 500; i++)
        if (access("missing", F_OK) == 0)
            abort();
    for (int i = 0; i < 7; i++)
        if (access("records/beneath", F_OK) == 0)
            abort();
}

APART void *take_busy_lock(void *unused)
{
    pthread_setname_np(pthread_self(), "taker");
    pthread_mutex_lock(&busy_lock);
    pthread_mutex_unlock(&busy_lock);
    return unused;
}

/* glibc's word is 2 once a thread waits for the lock. */
static pthread_t start_blocked_taker(void)
{
    pthread_t taker;
    pthread_mutex_lock(&busy_lock);
    pthread_create(&taker, NULL, take_busy_lock, NULL);
    while (__atomic_load_n(&busy_lock.__data.__lock, __ATOMIC_RELAXED) != 2)
        poll(NULL, 0, 1);
    return taker;
}

static void contend(void)
{
    for (int i = 0; i < 999; i++) {
        pthread_mutex_lock(&free_lock);
        pthread_mutex_unlock(&free_lock);
    }
    pthread_t taker = start_blocked_taker();
    poll(NULL, 0, 50);
    pthread_mutex_unlock(&busy_lock);
    pthread_join(taker, NULL);
    for (int i = 0; i < 5; i++)
        poll(NULL, 0, 60);
}

/* Sleeps once, and then again for each byte of its input. */
static void hang(void)
{
    start_blocked_taker();
    usleep(30000);
    puts("ready");
    fflush(stdout);
    for (char byte; read(STDIN_FILENO, &byte, 1) == 1;)
        poll(NULL, 0, 30);
}

int main(int argc, char **argv)
{
    if (argc > 1 && strcmp(argv[1], "contend") == 0) {
        contend();
    } else if (argc > 1 && strcmp(argv[1], "hang") == 0) {
        hang();
    } else {
        allocate_small();
        allocate_large();
        write_records();
        fail();
    }
    return 0;
}
