/* Objects and functions that belong to a language runtime or a toolchain, and that must be left
   alone whatever their code looks like. */
#ifndef AUDITPROF_PLAN_RUNTIME_H
#define AUDITPROF_PLAN_RUNTIME_H

#include "plan/code_map.h"

/* Each returns why it may not be patched, or NULL. */
const char *runtime_object_refusal(struct binary *binary);
const char *runtime_function_refusal(const struct routine *routine);

#endif
