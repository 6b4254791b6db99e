/* Tells when the monotonic clock has jumped against the processor's counter, as it does on entering
   a time namespace, and across a suspend. */
#ifndef AUDITPROF_COMMON_CLOCK_RATE_H
#define AUDITPROF_COMMON_CLOCK_RATE_H

#include "common/recording.h"

#include <stdbool.h>

/* Whether the ticks since `from` were as long up to `now` as they were up to `known`. */
bool clock_rate_has_held(struct rec_clock_pair from, struct rec_clock_pair known,
                         struct rec_clock_pair now);

#endif
