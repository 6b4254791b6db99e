/* Decides how much time each sample stands for. */
#ifndef AUDITPROF_CPU_WEIGHTS_H
#define AUDITPROF_CPU_WEIGHTS_H

#include "cpu/builder.h"

/* So few samples are off by a third. */
enum { FEW_SAMPLES = 10 };

/* Corrects the sightings and owned_ns. Returns the time between two samples; 0 if there are none.
 */
uint64_t weights_settle(struct builder *builder);

#endif
