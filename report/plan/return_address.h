/* How a function is entered, and what it does with its return address. Timing a call replaces that
   address, so a function that looks at it can only be counted. */
#ifndef AUDITPROF_PLAN_RETURN_ADDRESS_H
#define AUDITPROF_PLAN_RETURN_ADDRESS_H

#include "plan/code_map.h"

struct return_analysis;

/* The map must outlive the analysis. */
struct return_analysis *return_analysis_new(struct code_map *map);
void return_analysis_free(struct return_analysis *analysis);

/* Whether it begins with a return address where a call would leave one. The map must be surveyed.
 */
bool return_address_is_present(struct return_analysis *analysis, const struct routine *routine);

/* By the routine, its cold part, or a function of the object that it jumps to. */
bool return_address_is_used(struct return_analysis *analysis, const struct routine *routine);

#endif
