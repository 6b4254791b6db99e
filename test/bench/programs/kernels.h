/* The library functions that the benchmarks call. */
#ifndef AUDITPROF_BENCH_KERNELS_H
#define AUDITPROF_BENCH_KERNELS_H

#include <stdint.h>

enum { NEST_DEPTH = 64, CHASE_NODES = 1 << 20 };

/* Does `size` steps, each of which needs the one before, starting from `state`. */
typedef uint64_t kernel(uint64_t state, uint64_t size);

kernel kernel_arithmetic, kernel_memory, kernel_branchy, kernel_syscall;
/* Calls kernel_arithmetic `size` times, for about 2 ns each. */
kernel kernel_parent;
/* Calls kernel_arithmetic 1,000 times with this size. */
kernel kernel_long_parent;
/* Does four steps, but `size` in every 4,096th call. */
kernel kernel_rarely_slow;
/* As kernel_arithmetic, under a name of its own. */
kernel kernel_sibling;
/* Returns at once, unless `size` is not 0: then it spins for that many ns. */
kernel kernel_stall;

void kernel_memory_prepare(void);
void kernel_empty(void);
void kernel_recurse(unsigned depth);
/* The first of NEST_DEPTH functions, each of which calls the next through the PLT. */
void kernel_nest(void);

#endif
