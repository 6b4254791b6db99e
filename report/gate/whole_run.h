/* The figures of a whole run, without the profiler's cost or the queue for a processor. Under a
   filter, the selected calls stand for the run. */
#ifndef AUDITPROF_GATE_WHOLE_RUN_H
#define AUDITPROF_GATE_WHOLE_RUN_H

#include "gate/pairing.h"
#include "gate/rules.h"

/* Whether runs without the profiler would time all that these profiled ones stand for. */
bool whole_run_suits_native_runs(const struct tallies *tallies);

/* Whether there are enough of those for the times to be theirs. */
static inline bool whole_run_is_native(const struct comparison_rules *rules)
{
    return rules_native_pairs(rules) >= LEAST_ADDED_PAIRS;
}

/* Gives a finding the change in its measure, which is MEASURE_CPU or MEASURE_ELAPSED. Returns false
   if that was not measured. */
bool whole_run_take_time(const struct pairing *pairing, const struct comparison_rules *rules,
                         struct finding *finding);

/* The others return one value for each run, to free. They are NAN where nothing was measured. */

/* Of MEASURE_CPU, MEASURE_ELAPSED, MEASURE_BYTES (those allocated) or MEASURE_PEAK. `other` is the
   side that it is compared with. */
double *whole_run_measure(const struct tallies *tallies, const struct tallies *other,
                          enum measure measure);

/* The part of the threads' time that is in no tally. */
double *whole_run_rest(const struct tallies *tallies);

#endif
