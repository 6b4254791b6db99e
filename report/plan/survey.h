/* Fills a code map's marks and facts, in one pass over all of the object's code and data. */
#ifndef AUDITPROF_PLAN_SURVEY_H
#define AUDITPROF_PLAN_SURVEY_H

#include "plan/code_map.h"

void survey_object(struct code_map *map);

#endif
