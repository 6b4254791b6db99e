/* Reads the clock for a second, and prints the percentage of it that went to interruptions. Unlike
   a program's run time, this does not vary with the machine's caches and clock speed. */
#include <stdio.h>
#include <time.h>

/* A shorter gap is the loop itself, and a longer one is another task's turn. */
enum { RUN_NS = 1000000000, LEAST_GAP_NS = 600, MOST_GAP_NS = 200000 };

static long long now_ns(void)
{
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return time.tv_sec * 1000000000LL + time.tv_nsec;
}

int main(void)
{
    long long lost_ns = 0;
    for (long long start = now_ns(), last = start, now; last - start < RUN_NS; last = now) {
        now = now_ns();
        lost_ns += now - last > LEAST_GAP_NS && now - last < MOST_GAP_NS ? now - last : 0;
    }
    printf("%f\n", 100.0 * (double)lost_ns / RUN_NS);
}
