/* time_jump SECONDS: naps in a child whose monotonic clock is that far off, and prints the nap's
   length in nanoseconds. */
#include "scenario.h"

#include <sched.h>
#include <time.h>

enum { NEW_TIME_NAMESPACE = 0x80 };

static long long now_ns(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return now.tv_sec * 1000000000LL + now.tv_nsec;
}

static long nap(long microseconds)
{
    long long start_ns = now_ns();
    usleep(microseconds);
    printf("%lld\n", now_ns() - start_ns);
    return fflush(stdout);
}

int main(int argc, char **argv)
{
    CHECK(argc == 2 && unshare(NEW_TIME_NAMESPACE) == 0);
    FILE *offsets = fopen("/proc/self/timens_offsets", "w");
    CHECK(offsets && fprintf(offsets, "monotonic %s 0\n", argv[1]) > 0 && fclose(offsets) == 0);
    in_child(nap, 50000);
    return 0;
}
