/* The figures of a whole run, without the profiler's cost. Under a filter, the selected calls stand
   for the run. */
#ifndef AUDITPROF_GATE_WHOLE_RUN_H
#define AUDITPROF_GATE_WHOLE_RUN_H

#include "gate/tallies.h"

/* Each returns one value for each run, to free. They are NAN where nothing was measured. */

/* Of MEASURE_CPU, MEASURE_ELAPSED, MEASURE_BYTES (those allocated) or MEASURE_PEAK. `other` is the
   side that it is compared with. */
double *whole_run_measure(const struct tallies *tallies, const struct tallies *other,
                          enum measure measure);

/* The part of the threads' time that is in no tally. */
double *whole_run_rest(const struct tallies *tallies);

#endif
