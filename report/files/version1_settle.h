/* From a thread's measured times, which are noisy and may be negative, to figures that add up. */
#ifndef AUDITPROF_FILES_VERSION1_SETTLE_H
#define AUDITPROF_FILES_VERSION1_SETTLE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* One context's. */
struct measured_times {
    uint32_t parent; /* a lower index, or NO_INDEX */
    uint32_t function;
    bool recursive;
    double self_ns, total_ns, timed_ns;
};

/* Leaves whole numbers, none negative. What one context lacks is taken from its function's others,
   so that sums stay unbiased; a total that was its subtree's self times still is, and so is a
   timed_ns that was the total. */
void settle_times(struct measured_times *times, size_t count);

#endif
