/* The planner's instruction sets. */
#ifndef AUDITPROF_PLAN_ISA_H
#define AUDITPROF_PLAN_ISA_H

#include "common/isa.h"

/* NULL for a machine that cannot be planned. */
const struct isa *isa_for(unsigned machine, bool thumb);

#endif
