/* Unwind tables for the code that patches add, which a signal can interrupt like any other: for
   asynchronous cancellation, for profilers, and for exceptions thrown from a fault.

   A table is made when an unwinder asks for one address. It describes a frame that holds nothing
   and was called from the matching place in the function, whose own tables then take over. */
#ifndef AUDITPROF_PATCH_UNWIND_H
#define AUDITPROF_PATCH_UNWIND_H

#include "record/callee.h"

/* On entry to _dl_find_object or dl_iterate_phdr. If the caller seeks such code, does the
   function's work, leaves its result in the first argument, and returns true. Signal-safe. */
bool unwind_answer(const struct callee *callee, struct arch_call *call);

#endif
