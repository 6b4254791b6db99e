/* The live view's terminal. */
#ifndef AUDITPROF_VIEWS_LIVE_SCREEN_H
#define AUDITPROF_VIEWS_LIVE_SCREEN_H

#include "views/live/sampler.h"

/* Shows a sampler that has been read once, and reads it again each period until the user quits. */
struct error *screen_watch(struct sampler *sampler, uint64_t period_ns);

#endif
