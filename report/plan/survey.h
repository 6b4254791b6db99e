/* Fills a code map with all that bears on the chosen routines: their facts, and the marks around
   their entries. */
#ifndef AUDITPROF_PLAN_SURVEY_H
#define AUDITPROF_PLAN_SURVEY_H

#include "plan/sweep.h"

void survey_begin(struct sweep *sweep, struct code_map *map);
void survey_choose(struct sweep *sweep, struct routine *routine);
/* Nothing is certain until this has returned. */
void survey_finish(struct sweep *sweep);

#endif
