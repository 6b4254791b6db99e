/* The live view's terminal. */
#ifndef AUDITPROF_VIEWS_LIVE_SCREEN_H
#define AUDITPROF_VIEWS_LIVE_SCREEN_H

#include "query/names.h"
#include "query/readings.h"

/* Shows readings of which one was taken, and takes another each period until the user quits. */
struct error *screen_watch(struct readings *readings, struct names *names, uint64_t period_ns);

#endif
