/* Loops whose true cost is known from an unprofiled run. Each call depends on the one before.

   truth KERNEL SIZE CALLS   prints the ns that one call takes
   truth shares              prints the ns of a parent of a million tiny calls, and of its sibling
   truth mix A B C           calls kernel_arithmetic with size A, B and C, 70%, 25% and 5% of calls
   truth stall NS            makes ten million calls, one of which lasts NS */
#include "kernels.h"
#include "stopwatch.h"

#include <stdio.h>
#include <string.h>

static uint64_t state = 1;

/* A macro, because a call through a pointer would skip the PLT. */
#define PRINT_NS_PER_CALL(function, size, calls)                         \
    do {                                                                 \
        uint64_t carried = state;                                        \
        double start_ns = stopwatch_ns();                                \
        for (long left = (calls); left > 0; left--)                      \
            carried = function(carried, size);                           \
        printf("%.3f\n", (stopwatch_ns() - start_ns) / (double)(calls)); \
        state = carried;                                                 \
    } while (0)

static int mean(const char *name, uint64_t size, long calls)
{
    if (strcmp(name, "arithmetic") == 0) {
        PRINT_NS_PER_CALL(kernel_arithmetic, size, calls);
    } else if (strcmp(name, "memory") == 0) {
        kernel_memory_prepare();
        PRINT_NS_PER_CALL(kernel_memory, size, calls);
    } else if (strcmp(name, "branchy") == 0) {
        PRINT_NS_PER_CALL(kernel_branchy, size, calls);
    } else if (strcmp(name, "long_parent") == 0) {
        PRINT_NS_PER_CALL(kernel_long_parent, size, calls);
    } else if (strcmp(name, "rarely_slow") == 0) {
        PRINT_NS_PER_CALL(kernel_rarely_slow, size, calls);
    } else if (strcmp(name, "syscall") == 0) {
        PRINT_NS_PER_CALL(kernel_syscall, size, calls);
    } else {
        return 2;
    }
    return 0;
}

static int shares(void)
{
    PRINT_NS_PER_CALL(kernel_parent, 1000000, 20);
    PRINT_NS_PER_CALL(kernel_sibling, 2000000, 20);
    return 0;
}

static int mix(uint64_t common, uint64_t occasional, uint64_t rare)
{
    for (long i = 0; i < 40000; i++) {
        unsigned percentile = (state >> 33) % 100;
        uint64_t size = percentile < 70 ? common : percentile < 95 ? occasional : rare;
        state = kernel_arithmetic(state, size);
    }
    return 0;
}

static int stall(uint64_t stall_ns)
{
    uint64_t carried = state;
    for (long i = 0; i < 10000000; i++)
        carried = kernel_stall(carried, i == 6543210 ? stall_ns : 0);
    return 0;
}

int main(int argc, char **argv)
{
    if (argc == 2 && strcmp(argv[1], "shares") == 0)
        return shares();
    if (argc == 3 && strcmp(argv[1], "stall") == 0)
        return stall(atol(argv[2]));
    if (argc == 5 && strcmp(argv[1], "mix") == 0)
        return mix(atol(argv[2]), atol(argv[3]), atol(argv[4]));
    return argc == 4 ? mean(argv[1], atol(argv[2]), atol(argv[3])) : 2;
}
