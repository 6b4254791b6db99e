/* Lets unwinders find the module's tables. dl_iterate_phdr shows a caller only its own namespace,
   and an auditor lives in another. */
#ifndef AUDITPROF_STUBS_UNWINDERS_H
#define AUDITPROF_STUBS_UNWINDERS_H

#include "record/callee.h"

/* On entry to dl_iterate_phdr or its like. Returns where to resume: at `resume`, unless the module
   was what the caller sought. */
uintptr_t unwinders_show_module(const struct callee *callee, struct arch_call *call,
                                uintptr_t resume);

#endif
