/* Shares out what the kernel charged to each run.

   Our own cost comes first, as sampled, since measured calls hold the part of it that calibration
   misses. Then come the other samples, but for counted functions so brief that the recorder knows
   better. What they leave (everything, if there are none; the kernel's own time, if it was hidden;
   processes too short to be hit) goes to whatever the recorder measured more of than the samples
   found. Where those claims exceed what is left, they shrink in proportion. */
#ifndef AUDITPROF_CPU_CHARGES_H
#define AUDITPROF_CPU_CHARGES_H

#include "cpu/builder.h"

/* Gives the nodes their self times, and the threads their active_ns, cpu_ns and overhead_ns. */
void charges_add(struct builder *builder);

#endif
