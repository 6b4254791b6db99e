/* Chooses the events that are measured carefully. Owner only. */
#ifndef AUDITPROF_RECORD_SCHEDULE_H
#define AUDITPROF_RECORD_SCHEDULE_H

#include "record/lane.h"

/* For a call that was just counted and has reached its edge's careful_at: sets the next one. In
   time mode it may start a burst of careful events, from which stretches learn their costs. */
void schedule_next(struct lane *lane, struct edge *edge, enum rec_mode mode);

/* Whether the stretch that ends now lies inside a burst, past its cold start. */
bool schedule_is_learning(const struct lane *lane);

/* Call once for each careful event. Returns how many rehearsals are due. */
unsigned schedule_finish_event(struct lane *lane);

#endif
