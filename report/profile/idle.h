/* Tells waiting for work, or for time to pass, from waiting that holds work up. */
#ifndef AUDITPROF_PROFILE_IDLE_H
#define AUDITPROF_PROFILE_IDLE_H

#include "profile/profile.h"

/* Whether its function is one for idling, such as poll, or it is where a thread is parked: the
   thread has hardly run, others exist, and none of these calls has returned. */
bool idle_context(const struct profile *profile, const struct context *context);

/* A flag for each context: it is idle, or most of its time was in idle calls below. A rare sleep
   in an event loop is a stall, and not idle. To be freed. */
bool *idle_contexts(const struct profile *profile);

#endif
