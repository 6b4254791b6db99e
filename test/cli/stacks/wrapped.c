/* Allocates and stalls through wrappers. Its argument seeds the order of the allocations. */
#include <pthread.h>
#include <stdlib.h>
#include <unistd.h>

#define APART __attribute__((noinline)) static

static void *volatile block;
static volatile int count;

APART void xmalloc(size_t bytes)
{
    block = malloc(bytes);
    free(block);
    count++;
}

APART void often_small(void)
{
    xmalloc(16); /* small */
    count++;
}

/* Its frame has no fixed size, so the walk needs the frame pointer. */
APART void seldom_large(size_t bytes)
{
    volatile char varying[count % 64 + 1];
    varying[0] = 1;
    xmalloc(bytes); /* large */
    count += varying[0];
}

APART void once_huge(void)
{
    xmalloc(400000000); /* huge */
    count++;
}

APART void xsleep(void)
{
    usleep(20000);
    count++;
}

static int compare(const void *left, const void *right)
{
    xsleep(); /* stall */
    return *(const int *)left - *(const int *)right;
}

static void *work(void *seed_text)
{
    unsigned seed = atoi(seed_text);
    for (int i = 0; i < 2000000; i++) {
        seed = seed * 1103515245 + 12345;
        if (i == 1500000)
            once_huge();
        if (seed >> 29)
            often_small();
        else
            seldom_large(1000);
    }
    qsort((int[]){ 2, 1 }, 2, sizeof(int), compare); /* sort */
    return count ? NULL : seed_text;
}

int main(int argc, char **argv)
{
    pthread_t thread;
    if (argc > 2)
        return pthread_create(&thread, NULL, work, argv[1]) || pthread_join(thread, NULL);
    return work(argv[1]) != NULL;
}
