/* A verdict as JSON; docs/comparing.md has the schema. */
#ifndef AUDITPROF_GATE_VERDICT_JSON_H
#define AUDITPROF_GATE_VERDICT_JSON_H

#include "gate/verdict.h"

#include <jansson.h>

/* With the first `most_findings` findings. Returns a new reference. */
json_t *verdict_json(const struct verdict *verdict, size_t most_findings);

#endif
