/* Names the program's own time by the calls around it, where no samples name it. */
#ifndef AUDITPROF_CPU_OWN_CODE_H
#define AUDITPROF_CPU_OWN_CODE_H

#include "cpu/builder.h"

#define OWN_CODE "(own code)"

/* The node for a breakdown of the kind BREAKDOWN_GAP. */
uint32_t own_code_node(struct builder *builder, const struct breakdown *gap);

#endif
