/* Where the clock is exact, the kernel's coarse time has no nanoseconds for one tick a second.
   Zeros in place of the vDSO's data make that last, while threads make their first calls.
   calls: work_apply=4000 work_add=40000 */
#include "scenario.h"

/* An emulator has no such data, and some kernels seal it. */
static void zero_the_time(void)
{
    char line[4352];
    unsigned long start, end;
    FILE *maps = fopen("/proc/self/maps", "r");

    while (fgets(line, sizeof line, maps))
        if (strstr(line, "[vvar]") && sscanf(line, "%lx-%lx", &start, &end) == 2)
            (void)mmap((void *)start, end - start, PROT_READ,
                       MAP_PRIVATE | MAP_ANONYMOUS | MAP_FIXED, -1, 0);
    CHECK(fclose(maps) == 0);
}

static void *call(void *unused)
{
    for (int i = 0; i < 1000; i++)
        work_apply(add_times, 10);
    return unused;
}

int main(void)
{
    call(NULL);
    zero_the_time();
    in_threads(call, 3);
    return 0;
}
