/* The call trees of the baseline and of this profile as one, for the differential flame graph.
   Paths are matched by the gate's stable names, so a function's variants are one node. */
#ifndef AUDITPROF_PAGE_DIFFERENCE_H
#define AUDITPROF_PAGE_DIFFERENCE_H

#include "page/contents.h"

/* Writes a JSON object with a tree, or null, for each kind of profile that both sides have. */
void difference_write(FILE *stream, const struct contents *contents);

#endif
