/* Signs that no function of an object may be patched, for the planner and the module alike. */
#ifndef AUDITPROF_COMMON_MARKERS_H
#define AUDITPROF_COMMON_MARKERS_H

#include <stddef.h>

#define WALKS_STACKS(runtime) "it holds " runtime ", which walks its own stacks"

struct marker {
    const char *name;
    const char *refusal;
};

/* Symbols that the object defines. */
extern const struct marker symbol_markers[];
extern const size_t symbol_marker_count;

#endif
